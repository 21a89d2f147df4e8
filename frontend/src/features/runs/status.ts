import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDot,
  CircleMinus,
  CirclePause,
  CircleQuestionMark,
  CircleStop,
  CircleX,
  Clock,
  Hand,
  MousePointerClick,
  type LucideIcon,
} from "lucide-react";
import type { Run, Step } from "../../api";

export interface Status {
  label: string;
  tone: "good" | "warn" | "accent" | "soft";
  /** Left out for a spinner. */
  icon?: LucideIcon;
}

const statuses: Record<string, Status> = {
  queued: { label: "Waiting its turn", tone: "soft", icon: Clock },
  running: { label: "Working", tone: "accent" },
  done: { label: "Done", tone: "good", icon: CircleCheck },
  unconfirmed: { label: "Not confirmed", tone: "warn", icon: CircleQuestionMark },
  stopped: { label: "Could not finish", tone: "warn", icon: CircleAlert },
  cancelled: { label: "Stopped", tone: "soft", icon: CircleStop },
  interrupted: { label: "Interrupted", tone: "warn", icon: CircleAlert },
  skipped: { label: "Skipped", tone: "soft", icon: CircleMinus },
  failed: { label: "Did not work", tone: "warn", icon: CircleX },
};

export const isFinished = (run: Run) => run.status !== "queued" && run.status !== "running";

export const statusOfStep = ({ status }: Pick<Step, "status">): Status =>
  statuses[status] ?? { label: status, tone: "soft", icon: Circle };

export function statusOf(run: Run): Status {
  if (run.question || (run.status === "stopped" && run.problem?.code === "needs_you")) {
    return { label: "Needs you", tone: "warn", icon: Hand };
  }
  if (run.status === "running") {
    if (run.taken_over) return { label: "You have the browser", tone: "accent", icon: MousePointerClick };
    if (run.paused) return { label: "Paused", tone: "soft", icon: CirclePause };
    if (run.pausing) return { label: "Pausing", tone: "soft" };
    if (run.kind === "recording" && run.listening) return { label: "Recording", tone: "accent", icon: CircleDot };
  }
  return statusOfStep(run);
}

/** The step that a stopped run could not do. */
export const stoppedStep = (run: Run) =>
  run.status === "stopped" ? run.steps.findLast((step) => step.status === "stopped") : undefined;

/** A task that the model itself ended, well or badly, has nothing left to resume. */
export const canResume = (run: Run) =>
  run.can_follow_up &&
  ["stopped", "cancelled", "interrupted"].includes(run.status) &&
  run.problem?.code !== "unfinished";

const kinds: Record<string, string> = {
  task: "Task",
  replay: "Replay",
  demo: "Example",
  recording: "Recording",
  trial: "Model trial",
};

export const kindOf = (run: Run) => kinds[run.kind] ?? run.kind;
