import { Play, Sparkles } from "lucide-react";
import { runs, type Automation } from "../../api";
import { useAutomations } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { Failure } from "../../ui/ProblemNotice";
import { AutomationCards } from "../automations/AutomationCards";
import { useStart } from "../runs/useStart";
import type { Draft } from "../tasks/draft";
import { RecordCard } from "./RecordCard";
import { TaskBox } from "./TaskBox";
import "./home.css";

const recentCount = 3;

export function HomeScreen({ draft, onDraftChange }: { draft: Draft; onDraftChange: (draft: Draft) => void }) {
  const go = useGo();
  const example = useStart(() => runs.StartDemo());

  return (
    <div className="home page narrow stack">
      <h1 id="task-question">What should I do?</h1>
      <TaskBox draft={draft} onChange={onDraftChange} labelledBy="task-question" />
      <div className="ways">
        <RecordCard />
        <section className="way card">
          <h2 className="row">
            <Sparkles className="accent" /> New to Errand?
          </h2>
          <p className="soft small">Watch it place an order in a built-in practice shop.</p>
          <Button icon={Play} isPending={example.isPending} onPress={() => example.mutate()}>
            Try an example
          </Button>
        </section>
      </div>
      <Failure error={example.error} />
      <Loaded query={useAutomations()}>
        {(all) =>
          all.length > 0 && (
            <section className="recent stack">
              <div className="row">
                <h2 className="grow">Recent automations</h2>
                {all.length > recentCount && (
                  <Button look="quiet" onPress={() => go({ screen: "automations" })}>
                    Show all
                  </Button>
                )}
              </div>
              <AutomationCards automations={all.toSorted((a, b) => lastUsed(b) - lastUsed(a)).slice(0, recentCount)} />
            </section>
          )
        }
      </Loaded>
    </div>
  );
}

const lastUsed = (automation: Automation) => Math.max(automation.updated_at, automation.last_run?.created_at ?? 0);
