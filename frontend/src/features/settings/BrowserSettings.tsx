import { useState } from "react";
import type { Settings } from "../../api";
import { Choices } from "../../ui/Choices";
import { FileField } from "../../ui/FileField";
import { Group } from "./Group";

const profiles = [
  { value: "own", name: "Errand’s own", about: "Sign in once, and it stays signed in." },
  { value: "guest", name: "Guest", about: "Starts signed out and keeps nothing." },
];

export function BrowserSettings({ saved }: { saved: Settings }) {
  const [browser, setBrowser] = useState(saved.browser);
  const [path, setPath] = useState(saved.browser_path);

  return (
    <Group
      title="Browser"
      about="Errand works in a browser window of its own, apart from your tabs."
      draft={{ ...saved, browser, browser_path: path }}
      changed={browser !== saved.browser || path !== saved.browser_path}
      onSaved={({ browser_path }) => setPath(browser_path)}
    >
      <Choices label="Profile" value={browser} onChange={setBrowser} choices={profiles} />
      <FileField
        label="Browser program"
        placeholder="Leave empty to find Chrome, Chromium, Edge or Brave"
        value={path}
        onChange={setPath}
      />
    </Group>
  );
}
