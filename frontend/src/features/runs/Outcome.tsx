import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleStop, Info, Pencil, RotateCw, StepForward, Zap } from "lucide-react";
import { automations, runs, type Problem, type Run } from "../../api";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { count } from "../../ui/words";
import { stoppedStep } from "./status";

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
  const step = stoppedStep(run);
  const problem = run.problem ?? (run.status === "interrupted" ? interrupted : undefined);

  let actions;
  if (run.can_continue) {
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
      <Button look="primary" icon={Zap} isPending={save.isPending} onPress={() => save.mutate()}>
        Save as automation
      </Button>
    );
  } else if (run.kind === "demo" && run.status === "done") {
    actions = <Button onPress={() => go({ screen: "home" })}>Now try a job of your own</Button>;
  } else if (run.kind === "task" && run.status !== "done") {
    actions = (
      <Button icon={Pencil} onPress={() => go({ screen: "home", task: run.title })}>
        Edit and try again
      </Button>
    );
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
      </Notice>
    );
  }

  return (
    <>
      {notice}
      {run.status !== "done" && run.answer && !problem?.what.includes(run.answer) && (
        <Notice tone="plain" icon={Info} title="What the model said">
          <p className="answer">{run.answer}</p>
        </Notice>
      )}
      <Failure error={save.error ?? goOn.error} />
    </>
  );
}
