import { Play, Zap } from "lucide-react";
import { useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { automations, type Automation } from "../../api";
import { Cancelled } from "../../api/problem";
import { useAutomation } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { Failure } from "../../ui/ProblemNotice";
import { count, day } from "../../ui/words";
import { BrowserField } from "../browsers/BrowserMenu";
import { statusOf } from "../runs/status";
import { StatusIcon } from "../runs/StatusIcon";
import { useStart } from "../runs/useStart";
import { isNeeded, useReplayForm, useStartReplay } from "./useReplayForm";
import "./automations.css";

export function AutomationCards({ automations }: { automations: Automation[] }) {
  return (
    <ul className="automations">
      {automations.map((automation) => (
        <Card key={automation.id} automation={automation} />
      ))}
    </ul>
  );
}

function Card({ automation: { id, name, step_count, last_run } }: { automation: Automation }) {
  const go = useGo();
  const [asking, setAsking] = useState<Automation>();
  const startReplay = useStartReplay();
  const replay = useStart(async () => {
    const whole = await automations.Get(id);
    if (!whole.variables.some(isNeeded)) return startReplay(id, {});
    setAsking(whole);
    return undefined;
  });

  return (
    <li className="automation card">
      <AriaButton className="automation-open" onPress={() => go({ screen: "automation", id })}>
        <span className="badge">
          <Zap />
        </span>
        <strong className="two-lines">{name}</strong> <span className="soft small">{count(step_count, "step")}</span>{" "}
        {last_run && (
          <span className="automation-last row soft small">
            <StatusIcon status={statusOf(last_run)} />
            <span className="one-line">
              {statusOf(last_run).label} · {day(last_run.created_at)}
            </span>
          </span>
        )}
      </AriaButton>
      <Button
        look="tinted"
        icon={Play}
        aria-label={`Run ${name}`}
        isPending={replay.isPending}
        onPress={() => replay.mutate()}
      >
        Run
      </Button>
      {asking && <AskFirst automation={asking} onClose={() => setAsking(undefined)} />}
      {replay.error && !(replay.error instanceof Cancelled) && (
        <Dialog title={`“${name}” could not start`} onClose={replay.reset}>
          <Failure error={replay.error} />
          <Button autoFocus onPress={replay.reset}>
            Close
          </Button>
        </Dialog>
      )}
    </li>
  );
}

function AskFirst({ automation, onClose }: { automation: Automation; onClose: () => void }) {
  // Read again, since a secret may be put in the vault from this form.
  const { fields, replay } = useReplayForm(useAutomation(automation.id).data ?? automation);
  return (
    <FormDialog title={automation.name} verb="Run" action={replay} onClose={onClose}>
      {fields}
      <BrowserField />
    </FormDialog>
  );
}
