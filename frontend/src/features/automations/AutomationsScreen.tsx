import { Zap } from "lucide-react";
import { useAutomations } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/Empty";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { AutomationCards } from "./AutomationCards";

export function AutomationsScreen() {
  const go = useGo();
  return (
    <Page title="Automations" narrow>
      <Loaded query={useAutomations()}>
        {(all) =>
          all.length > 0 ? (
            <AutomationCards automations={all} />
          ) : (
            <Empty
              icon={Zap}
              title="No automations yet"
              actions={<Button onPress={() => go({ screen: "home" })}>Make one</Button>}
            >
              Record a job, or save a task that has finished. After that, one click repeats it with no model.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
