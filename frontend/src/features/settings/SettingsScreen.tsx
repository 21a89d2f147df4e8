import type { ComponentType } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import { useGo, type Topic } from "../../shell/navigation";
import { Page } from "../../ui/Page";
import { BrowserSettings } from "../browsers/BrowserSettings";
import { ModelSettings } from "../models/ModelSettings";
import { SiteSettings } from "../sites/SiteSettings";
import { TaskSettings } from "../tasks/TaskSettings";
import { SecretSettings } from "../vault/SecretSettings";
import { Checks } from "./Checks";
import "./settings.css";

const topics: { id: Topic; name: string; Panel: ComponentType }[] = [
  { id: "model", name: "Model", Panel: ModelSettings },
  { id: "tasks", name: "Tasks", Panel: TaskSettings },
  { id: "browsers", name: "Browsers", Panel: BrowserSettings },
  { id: "secrets", name: "Secrets", Panel: SecretSettings },
  { id: "sites", name: "Sites", Panel: SiteSettings },
  { id: "checks", name: "Check-up", Panel: Checks },
];

export function SettingsScreen({ topic = "model" }: { topic?: Topic }) {
  const go = useGo();
  return (
    <Page title="Settings" narrow>
      <Tabs selectedKey={topic} onSelectionChange={(id) => go({ screen: "settings", topic: id as Topic })}>
        <div className="topics">
          <TabList aria-label="Settings">
            {topics.map(({ id, name }) => (
              <Tab key={id} id={id}>
                {name}
              </Tab>
            ))}
          </TabList>
        </div>
        {topics.map(({ id, Panel }) => (
          <TabPanel key={id} id={id} className="topic stack">
            <Panel />
          </TabPanel>
        ))}
      </Tabs>
    </Page>
  );
}
