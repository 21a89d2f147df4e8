import { Globe } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../api";
import { useRun } from "../../api/queries";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { count, dollars, duration, when } from "../../ui/words";
import { WaitingForAllow } from "../browsers/WaitingForAllow";
import { QuestionCard } from "../questions/QuestionCard";
import { Unlisted } from "../sites/Unlisted";
import { FollowUp } from "../tasks/FollowUp";
import { Plan } from "../tasks/Plan";
import { KeepPasswords } from "../vault/KeepPasswords";
import { Files } from "./Files";
import { Outcome } from "./Outcome";
import { PagePicture } from "./PagePicture";
import { RecordingBar } from "./RecordingBar";
import { isFinished, statusOf, stoppedStep } from "./status";
import { StatusIcon } from "./StatusIcon";
import { Paused, SteeringButtons, TakenOver, useSteering } from "./Steering";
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
  const steering = useSteering(run);
  const finished = isFinished(run);
  const recording = run.kind === "recording" && run.listening && !finished;
  const step = picked === undefined ? stoppedStep(run) : run.steps[picked];
  // A recording has no pictures to show until one arrives, if ever. A question brings its own.
  const pictured = (run.kind !== "recording" || run.picture > 0) && !(run.question?.has_picture && !step);
  const held = !finished && !recording && !run.question;

  return (
    <div className="run">
      <Page
        title={run.title}
        about={<About run={run} />}
        actions={!finished && !recording && <SteeringButtons run={run} steer={steering.mutate} />}
      >
        <Failure error={steering.error} />
        {run.warning && <ProblemNotice problem={run.warning} />}
        {run.status === "running" && run.steps.length === 0 && <WaitingForAllow />}
        {run.question && <QuestionCard key={run.question.id} runID={run.id} question={run.question} />}
        {held && run.taken_over && <TakenOver steer={steering.mutate} />}
        {held && !run.taken_over && (run.paused || run.pausing) && <Paused run={run} steer={steering.mutate} />}
        {recording && <RecordingBar run={run} />}
        {finished && <Outcome run={run} />}
        {finished && run.unlisted?.length > 0 && <Unlisted names={run.unlisted} />}
        {finished && <KeepPasswords run={run} />}
        <Files run={run} />
        {run.can_follow_up && <FollowUp run={run} />}
        <Plan run={run} />
        {((!finished && !run.question) || run.steps.length > 0) && (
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
      </Page>
    </div>
  );
}

const withoutVersion = (browser: string) => browser.replace(/ \(\w+\/[\d.]+\)$/, "");

function About({ run }: { run: Run }) {
  const status = statusOf(run);
  const facts = [
    run.model ? `With ${run.model.slice(run.model.indexOf(":") + 1)}` : "No model used",
    when(run.created_at),
    isFinished(run) && run.elapsed_ms > 0 && duration(run.elapsed_ms),
    run.work.cost ? dollars(run.work.cost) : run.work.tokens > 0 && count(run.work.tokens, "token"),
  ];
  return (
    <>
      <span className="run-status row" role="status">
        <StatusIcon status={status} />
        {status.label}
      </span>
      <span>{facts.filter(Boolean).join(" · ")}</span>
      {run.browser && (
        <span className="run-browser row" title={run.browser}>
          <Globe /> {withoutVersion(run.browser)}
        </span>
      )}
    </>
  );
}
