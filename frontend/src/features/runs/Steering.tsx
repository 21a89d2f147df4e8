import { useMutation } from "@tanstack/react-query";
import { CirclePause, MousePointerClick, Pause, Play, Square, Undo2 } from "lucide-react";
import { runs, type Run } from "../../api";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useArmed } from "../../ui/useArmed";

type Call = (id: number) => Promise<void>;

export const useSteering = (run: Run) => useMutation({ mutationFn: (call: Call) => call(run.id) });

interface Props {
  run: Run;
  steer: (call: Call) => void;
}

/** The buttons of a run that is under way. They keep their places, so that a second click hits nothing new. */
export function SteeringButtons({ run, steer }: Props) {
  const idle = run.status !== "running" || run.taken_over;
  return (
    <>
      {run.kind !== "recording" && (
        <>
          <Button
            icon={Pause}
            isDisabled={idle || Boolean(run.question) || run.paused || run.pausing}
            onPress={() => steer(runs.Pause)}
          >
            Pause
          </Button>
          {run.question?.kind !== "help" && (
            <Button icon={MousePointerClick} isDisabled={idle} onPress={() => steer(runs.TakeOver)}>
              Take over
            </Button>
          )}
        </>
      )}
      <Button icon={Square} onPress={() => steer(runs.Stop)}>
        Stop
      </Button>
    </>
  );
}

export function TakenOver({ steer }: Pick<Props, "steer">) {
  const armed = useArmed();
  return (
    <Notice
      tone="accent"
      icon={MousePointerClick}
      title="You have the browser."
      actions={
        <Button look="primary" icon={Undo2} isDisabled={!armed} onPress={() => steer(runs.Resume)}>
          Give back
        </Button>
      }
    >
      <p>Do what is needed, then give it back. Your steps appear below, with passwords hidden.</p>
    </Notice>
  );
}

export function Paused({ run, steer }: Props) {
  return (
    <Notice
      tone="plain"
      icon={CirclePause}
      title={run.paused ? "Errand is paused." : "Errand will wait once this step has ended."}
      actions={
        <Button look="primary" icon={Play} onPress={() => steer(runs.Resume)}>
          Resume
        </Button>
      }
    />
  );
}
