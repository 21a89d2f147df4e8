import { useMutation } from "@tanstack/react-query";
import { Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { automations, type Automation } from "../../api";
import { useAutomation } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { Failure } from "../../ui/ProblemNotice";
import { count, day } from "../../ui/words";
import { BrowserField } from "../browsers/BrowserMenu";
import { statusOf } from "../runs/status";
import { StatusIcon } from "../runs/StatusIcon";
import { KeepPasswords } from "../vault/KeepPasswords";
import { useReplayForm } from "./useReplayForm";

interface DialogProps {
  automation: Automation;
  onClose: () => void;
}

export function AutomationScreen({ id }: { id: number }) {
  return (
    <Loaded query={useAutomation(id)} frame="page">
      {(automation) => <AutomationView automation={automation} />}
    </Loaded>
  );
}

function AutomationView({ automation }: { automation: Automation }) {
  const go = useGo();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const { fields, replay } = useReplayForm(automation);
  const last = automation.last_run;
  const close = () => setDialog(undefined);

  return (
    <Page
      title={automation.name}
      about={`${count(automation.step_count, "step")} · Runs with no model`}
      actions={
        <>
          <Button icon={Pencil} onPress={() => setDialog("rename")}>
            Rename
          </Button>
          <Button icon={Trash2} onPress={() => setDialog("delete")}>
            Delete
          </Button>
        </>
      }
    >
      {last && <KeepPasswords key={last.id} run={last} />}
      <div className="columns">
        <div className="stack">
          <Form className="card padded stack" onSubmit={() => replay.mutate()}>
            <div>
              <h2>{fields.length > 0 ? "Run with these values" : "Ready to run"}</h2>
              <p className="soft small">
                {fields.length > 0 ? "A change here holds for this run only." : "There is nothing to fill in."}
              </p>
            </div>
            {fields}
            <BrowserField />
            <Failure error={replay.error} />
            <Button type="submit" look="primary" icon={Play} isPending={replay.isPending}>
              Run
            </Button>
          </Form>
          {last && (
            <Button look="quiet" onPress={() => go({ screen: "run", id: last.id })}>
              <StatusIcon status={statusOf(last)} />
              <span className="one-line">
                Last run: {statusOf(last).label} · {day(last.created_at)}
              </span>
            </Button>
          )}
        </div>
        <section className="automation-steps card">
          <h2>Steps</h2>
          <ol>
            {automation.steps.map((label, index) => (
              <li key={index} className="step">
                <span className="step-number">{index + 1}</span>
                <span className="step-label grow">{label}</span>
              </li>
            ))}
          </ol>
        </section>
      </div>
      {dialog === "rename" && <Rename automation={automation} onClose={close} />}
      {dialog === "delete" && <Delete automation={automation} onClose={close} />}
    </Page>
  );
}

function Rename({ automation, onClose }: DialogProps) {
  const [name, setName] = useState(automation.name);
  const rename = useMutation({ mutationFn: () => automations.Rename(automation.id, name), onSuccess: onClose });
  return (
    <FormDialog title="Rename this automation" verb="Rename" action={rename} onClose={onClose}>
      <Field label="Name" value={name} onChange={setName} isRequired autoFocus onFocus={(e) => e.target.select()} />
    </FormDialog>
  );
}

function Delete({ automation, onClose }: DialogProps) {
  const go = useGo();
  const remove = useMutation({
    mutationFn: () => automations.Delete(automation.id),
    onSuccess: () => go({ screen: "automations" }),
  });
  return (
    <FormDialog title="Delete this automation?" verb="Delete" destructive action={remove} onClose={onClose}>
      <p className="two-lines">“{automation.name}”</p>
      <p className="soft">This cannot be undone. Its past runs stay in History.</p>
    </FormDialog>
  );
}
