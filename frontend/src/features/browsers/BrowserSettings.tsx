import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { browsers, type Browsers, type Settings } from "../../api";
import { useBrowsers, useSettings } from "../../api/queries";
import { Choices } from "../../ui/Choices";
import { FileField } from "../../ui/FileField";
import { Loaded } from "../../ui/Loaded";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { Group } from "../settings/Group";
import { useSave } from "../settings/useSave";
import { Guide } from "./Guide";
import { Profiles } from "./Profiles";

const choices = [
  { value: "mine", name: "My Chrome", about: "With the sites you are signed in to." },
  { value: "own", name: "Errand’s own", about: "Sign in once, and it stays signed in." },
  { value: "guest", name: "Guest", about: "Starts signed out and keeps nothing." },
];

export function BrowserSettings() {
  return (
    <>
      <Loaded query={useBrowsers({ watch: true })} inSettings>
        {(state) => (
          <>
            <InUse state={state} />
            <Section title="My Chrome" about="Errand leaves your tabs and downloads alone, unless you hand it a tab.">
              <Guide mine={state.mine} />
            </Section>
            <Profiles state={state} />
          </>
        )}
      </Loaded>
      <Loaded query={useSettings()}>{(saved) => <Program saved={saved} />}</Loaded>
    </>
  );
}

function InUse({ state }: { state: Browsers }) {
  const choose = useMutation({ mutationFn: (browser: string) => browsers.Choose(browser, state.profile) });
  return (
    <div className="card padded stack">
      {state.fixed ? (
        <p>Errand was started with its browser already chosen, so until you close it, it works in: {state.in_use}.</p>
      ) : (
        <Choices label="Errand works in" value={state.browser} onChange={choose.mutate} choices={choices} />
      )}
      {state.problem && <ProblemNotice problem={state.problem} inSettings />}
      <Failure error={choose.error} inSettings />
    </div>
  );
}

function Program({ saved }: { saved: Settings }) {
  const [path, setPath] = useState(saved.browser_path);
  const save = useSave({ ...saved, browser_path: path }, ({ browser_path }) => setPath(browser_path));
  return (
    <Group
      title="Advanced"
      about="Needed only if Errand cannot find a browser for its own profiles and for guests."
      changed={path !== saved.browser_path}
      save={save}
    >
      <FileField
        label="Browser program"
        placeholder="Leave empty to find Chrome, Chromium, Edge or Brave"
        value={path}
        onChange={setPath}
      />
    </Group>
  );
}
