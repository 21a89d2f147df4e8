import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleStop, Info, Pencil, Play, RotateCw, StepForward, Zap } from "lucide-react";
import { automations, runs, type Problem, type Run } from "../../api";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { count } from "../../ui/words";
import { emptyDraft } from "../tasks/draft";
import { useStartTask } from "../tasks/useStartTask";
import { canResume, stoppedStep } from "./status";

const interrupted: Problem = {
  code: "interrupted",
  what: "Errand closed before this had finished.",
  next: "Check on the site how far it got before you run it again.",
};

/** How a finished run ended, and what can be done with it now. */
export function Outcome({ run }: { run: Run }) {
  const go = useGo();
  const save = useMutation({ mutationFn: () => automations.Save(run.id) });
  const goOn = useMutation({ mutationFn: (doneByHand: boolean) => runs.Continue(run.id, doneByHand) });
  const resume = useStartTask(emptyDraft, { after: run });
  const step = stoppedStep(run);
  const problem = run.problem ?? (run.status === "interrupted" ? interrupted : undefined);

  const edit = (
    <Button icon={Pencil} onPress={() => go({ screen: "home", task: run.title })}>
      Edit and try again
    </Button>
  );

  let actions;
  if (run.can_continue && run.kind !== "task") {
    // Neither is the default: only the person knows whether the step has been done, and it may be a payment.
    actions = (
      <>
        <Button icon={RotateCw} isDisabled={goOn.isPending} onPress={() => goOn.mutate(false)}>
          Try this step again
        </Button>
        <Button icon={StepForward} isDisabled={goOn.isPending} onPress={() => goOn.mutate(true)}>
          I did this step, continue
        </Button>
      </>
    );
  } else if (canResume(run)) {
    actions = (
      <>
        <Button icon={Play} isPending={resume.isPending} onPress={() => resume.mutate()}>
          Resume
        </Button>
        {edit}
      </>
    );
  } else if (run.automation_id) {
    actions = (
      <>
        <Button icon={Zap} onPress={() => go({ screen: "automation", id: run.automation_id })}>
          Open automation
        </Button>
        {save.data && <span className="soft">Saved. It now runs with no model.</span>}
      </>
    );
  } else if (run.can_save) {
    actions = (
      <Button
        look={run.status === "unconfirmed" ? "plain" : "primary"}
        icon={Zap}
        isPending={save.isPending}
        onPress={() => save.mutate()}
      >
        Save as automation
      </Button>
    );
  } else if (run.kind === "demo" && run.status === "done") {
    actions = <Button onPress={() => go({ screen: "home" })}>Now try a job of your own</Button>;
  } else if (run.kind === "task" && run.status !== "done") {
    actions = edit;
  } else if (run.kind === "trial") {
    actions = <Button onPress={() => go({ screen: "settings" })}>Model settings</Button>;
  }

  let notice;
  if (run.status === "cancelled") {
    notice = (
      <Notice tone="plain" icon={CircleStop} title="You stopped this run." actions={actions}>
        {run.steps.length > 0 && <p>What it had already done on the site has not been undone.</p>}
      </Notice>
    );
  } else if (problem) {
    const heading = step && `Stopped at step ${step.index + 1}: ${step.label}`;
    notice = <ProblemNotice problem={problem} heading={heading} actions={actions} />;
  } else if (run.status === "done") {
    const title = `${run.kind === "recording" ? "Recorded" : "Finished"} ${count(run.steps.length, "step")}.`;
    notice = (
      <Notice tone="good" icon={CircleCheck} title={run.answer ? "Finished" : title} actions={actions}>
        {run.answer && <p className="answer">{run.answer}</p>}
        {run.kind === "task" && <Confirmation reason={run.work.confirmation} />}
      </Notice>
    );
  }

  return (
    <>
      {notice}
      {run.status !== "done" && run.answer && (run.status === "unconfirmed" || !problem?.what.includes(run.answer)) && (
        <Notice tone="plain" icon={Info} title="What the model said">
          <p className="answer">{run.answer}</p>
        </Notice>
      )}
      <Failure error={save.error ?? goOn.error ?? resume.error} />
    </>
  );
}

function Confirmation({ reason }: { reason: string }) {
  if (!reason)
    return <p className="unchecked soft small">This result was not checked. It rests on the model’s word.</p>;
  return (
    <details className="soft small">
      <summary>Confirmed by a second look</summary>
      <p className="answer">{reason}</p>
    </details>
  );
}
