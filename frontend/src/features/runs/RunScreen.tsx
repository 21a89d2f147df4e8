import { useMutation } from "@tanstack/react-query";
import { Globe, Square } from "lucide-react";
import { useState } from "react";
import { runs, type Run } from "../../api";
import { useRun } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { duration, when } from "../../ui/words";
import { Approval } from "./Approval";
import { Downloads } from "./Downloads";
import { Outcome } from "./Outcome";
import { PagePicture } from "./PagePicture";
import { RecordingBar } from "./RecordingBar";
import { isFinished, statusOf, stoppedStep } from "./status";
import { StatusIcon } from "./StatusIcon";
import { Steps } from "./Steps";
import "./runs.css";

export function RunScreen({ id }: { id: number }) {
  return (
    <Loaded query={useRun(id)} frame="page">
      {(run) => <RunView run={run} />}
    </Loaded>
  );
}

function RunView({ run }: { run: Run }) {
  const [picked, setPicked] = useState<number>();
  const stop = useMutation({ mutationFn: () => runs.Stop(run.id) });
  const finished = isFinished(run);
  const recording = run.kind === "recording" && run.listening && !finished;
  const step = picked === undefined ? stoppedStep(run) : run.steps[picked];
  // A recording has no pictures to show until one arrives, if ever.
  const pictured = run.kind !== "recording" || run.picture > 0;

  return (
    <div className="run">
      <Page
        title={run.title}
        about={<About run={run} />}
        actions={
          !finished &&
          !recording && (
            <Button icon={Square} onPress={() => stop.mutate()}>
              Stop
            </Button>
          )
        }
      >
        <Failure error={stop.error} />
        {run.warning && <ProblemNotice problem={run.warning} />}
        {run.question && <Approval key={run.question.id} runID={run.id} question={run.question} />}
        {recording && <RecordingBar run={run} />}
        {finished && <Outcome run={run} />}
        {run.downloads.length > 0 && <Downloads run={run} />}
        {(!finished || run.steps.length > 0) && (
          <div className={pictured ? "run-body columns" : "run-body"}>
            <Steps run={run} picked={picked} onPick={setPicked} />
            {pictured && (
              <PagePicture
                run={run}
                step={step}
                onLatest={picked === undefined ? undefined : () => setPicked(undefined)}
              />
            )}
          </div>
        )}
        {run.browser && (
          <p className="run-browser row soft small">
            <Globe /> {run.browser}
          </p>
        )}
      </Page>
    </div>
  );
}

function About({ run }: { run: Run }) {
  const status = statusOf(run);
  const facts = [
    run.model ? `With ${run.model.slice(run.model.indexOf(":") + 1)}` : "No model used",
    when(run.created_at),
    isFinished(run) && run.elapsed_ms > 0 && duration(run.elapsed_ms),
  ];
  return (
    <>
      <span className="run-status row" role="status">
        <StatusIcon status={status} />
        {status.label}
      </span>
      <span>{facts.filter(Boolean).join(" · ")}</span>
    </>
  );
}
