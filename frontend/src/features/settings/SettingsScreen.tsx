import { useSettings } from "../../api/queries";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { BrowserSettings } from "./BrowserSettings";
import { Checks } from "./Checks";
import { ModelSettings } from "./ModelSettings";
import "./settings.css";

export function SettingsScreen() {
  return (
    <Page title="Settings" narrow>
      <Loaded query={useSettings()}>
        {(saved) => (
          <>
            <ModelSettings saved={saved} />
            <BrowserSettings saved={saved} />
            <Checks />
          </>
        )}
      </Loaded>
    </Page>
  );
}
