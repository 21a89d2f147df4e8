import { useMutation } from "@tanstack/react-query";
import { CircleDot, CirclePause, Pause, Play, Square, Undo2 } from "lucide-react";
import { automations, runs, type Run } from "../../api";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";

export function RecordingBar({ run }: { run: Run }) {
  const go = useGo();
  const steer = useMutation({ mutationFn: (call: (id: number) => Promise<void>) => call(run.id) });
  // Should saving fail, the finished recording is on screen with its own Save button.
  const finish = useMutation({
    mutationFn: async () => {
      const recorded = await runs.FinishRecording(run.id);
      if (recorded.can_save) go({ screen: "automation", id: (await automations.Save(run.id)).id });
    },
  });
  const empty = run.steps.length === 0;

  return (
    <>
      <Notice
        tone={run.paused ? "plain" : "accent"}
        icon={run.paused ? CirclePause : CircleDot}
        title={
          run.paused
            ? "Nothing you do is being recorded."
            : "Do the job in the browser, in the tab that Errand is using."
        }
        actions={
          <>
            <Button look="primary" icon={Square} isPending={finish.isPending} onPress={() => finish.mutate()}>
              {empty ? "Stop" : "Stop and save"}
            </Button>
            <Button
              icon={run.paused ? Play : Pause}
              onPress={() => steer.mutate(run.paused ? runs.Resume : runs.Pause)}
            >
              {run.paused ? "Resume" : "Pause"}
            </Button>
            <Button icon={Undo2} isDisabled={empty} onPress={() => steer.mutate(runs.Undo)}>
              Undo last step
            </Button>
          </>
        }
      >
        <p>
          {run.paused
            ? "Choose Resume when you are ready to go on."
            : "Each step appears below. A password is kept only if you say so afterwards."}
        </p>
      </Notice>
      <Failure error={finish.error ?? steer.error} />
    </>
  );
}
