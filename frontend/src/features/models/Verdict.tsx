import { useMutation } from "@tanstack/react-query";
import { CircleCheck, FlaskConical, TriangleAlert } from "lucide-react";
import { runs, type ModelChoice } from "../../api";
import { useLatestRuns, useTrials } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Notice, reveal } from "../../ui/Notice";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { count, when } from "../../ui/words";
import { isFinished } from "../runs/status";
import { specOf } from "./words";

/** A model's trial while it goes on, and then its latest verdict. started is the run that this screen began. */
export function Verdict({ choice, started }: { choice: ModelChoice; started: number | undefined }) {
  const go = useGo();
  const trials = useTrials();
  const stop = useMutation({ mutationFn: (id: number) => runs.Stop(id) });
  const spec = specOf(choice);
  const trial = trials.data?.find(({ model }) => model === spec);
  const run = useLatestRuns().data?.find(
    ({ kind, model }) => kind === "trial" && [spec, `${spec}:latest`].includes(model),
  );
  const open = (id: number, words: string) => <Button onPress={() => go({ screen: "run", id })}>{words}</Button>;

  if (run && !isFinished(run)) {
    return (
      <Notice
        key="trying"
        ref={reveal}
        tone="accent"
        icon={FlaskConical}
        title={`Trying ${choice.name} on the practice shop…`}
        actions={
          <>
            {open(run.id, "Watch")}
            <Button onPress={() => stop.mutate(run.id)}>Stop</Button>
          </>
        }
      >
        <p>
          {run.status === "queued" ? "Waiting its turn." : `${count(run.step_count, "step")} so far.`} It has to place
          one made-up order, which can take a few minutes.
        </p>
        <Failure error={stop.error} inSettings />
      </Notice>
    );
  }
  // A refused key or a missing browser says nothing of the model, and leaves no verdict.
  if (run?.problem && run.id === started && run.id !== trial?.run_id) {
    return <ProblemNotice heading="The model could not be tried." problem={run.problem} inSettings />;
  }
  if (!trial) return <Failure error={trials.error} inSettings />;
  const passed = trial.verdict === "passed";
  return (
    <Notice
      ref={trial.run_id === started ? reveal : undefined}
      tone={passed ? "good" : "warn"}
      icon={passed ? CircleCheck : TriangleAlert}
      title={`${choice.name} ${passed ? "passed" : "did not pass"} its trial.`}
      actions={run?.id === trial.run_id && open(run.id, "See its steps")}
    >
      <p>{trial.summary}</p>
      <p className="soft small">{when(trial.tried_at)}</p>
    </Notice>
  );
}
