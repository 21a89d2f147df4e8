import { useEffect, useRef } from "react";
import { ListBox, ListBoxItem } from "react-aria-components";
import type { Run, Step } from "../../api";
import { Spinner } from "../../ui/Spinner";
import { spelledOut } from "../../ui/words";
import { isFinished, statusOfStep } from "./status";
import { StatusIcon } from "./StatusIcon";

interface Props {
  run: Run;
  picked: number | undefined;
  onPick: (index: number | undefined) => void;
}

export function Steps({ run, picked, onPick }: Props) {
  const box = useRef<HTMLElement>(null);
  const waiting = waitingFor(run);
  const follow = picked === undefined && (!isFinished(run) || run.status === "stopped");

  useEffect(() => {
    if (!follow) return;
    // The list draws its rows one pass after this effect.
    const frame = requestAnimationFrame(() => box.current?.scrollTo({ top: box.current.scrollHeight }));
    return () => cancelAnimationFrame(frame);
  }, [follow, run.steps.length, waiting, run.question?.id, run.paused]);

  return (
    <section className="steps card" ref={box}>
      {run.steps.length > 0 && (
        <ListBox
          aria-label="Steps"
          items={run.steps}
          selectionMode="single"
          selectionBehavior="replace"
          selectedKeys={picked === undefined ? [] : [picked]}
          onSelectionChange={(keys) => onPick([...keys][0] as number | undefined)}
        >
          {(step) => (
            <ListBoxItem id={step.index} textValue={step.label} className="step">
              <StepLine step={step} />
            </ListBoxItem>
          )}
        </ListBox>
      )}
      {waiting && (
        <p className="step soft" role="status">
          <span className="step-number" />
          <span className="grow">{waiting}</span>
          {run.kind !== "recording" && <Spinner />}
        </p>
      )}
    </section>
  );
}

function StepLine({ step }: { step: Step }) {
  const status = statusOfStep(step);
  const remark = step.status === "failed" ? step.problem?.what : step.note;
  return (
    <>
      <span className="step-number">{step.index + 1}</span>
      <span className="grow">
        <span className="step-label">{step.action === "evaluate" ? spelledOut(step.label) : step.label}</span>
        {step.action === "person" && <span className="tag">You did this</span>}
        {step.action === "follow_up" && <span className="tag">Your follow-up</span>}
        {remark && <span className="step-remark soft small">{remark}</span>}
      </span>
      <span role="img" aria-label={status.label} title={status.label}>
        <StatusIcon status={status} />
      </span>
    </>
  );
}

/** Says what a live run is doing between its steps. */
function waitingFor(run: Run): string | undefined {
  if (isFinished(run) || run.question || run.paused || run.taken_over || run.steps.at(-1)?.status === "running")
    return undefined;
  if (run.status === "queued") return "Waiting for the run before it to finish…";
  if (run.listening) return run.steps.length === 0 ? "Your steps will appear here." : undefined;
  if (run.steps.length === 0) return "Getting started…";
  return run.model ? "Thinking…" : undefined;
}
