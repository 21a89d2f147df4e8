import { useMutation } from "@tanstack/react-query";
import { ArrowUp, ChevronDown } from "lucide-react";
import { useState } from "react";
import { TextArea, TextField } from "react-aria-components";
import { runs, settings, vault, type Settings } from "../../api";
import { useSettings } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/ProblemNotice";
import { BrowserButton } from "../browsers/BrowserMenu";
import { useHandOver } from "../browsers/useHandOver";
import { useStart } from "../runs/useStart";
import { ModelMenu } from "../settings/ModelMenu";
import { useVault } from "../vault/useVault";

interface Props {
  task: string;
  onChange: (task: string) => void;
  labelledBy: string;
}

export function TaskBox({ task, onChange, labelledBy }: Props) {
  const saved = useSettings();
  const current = saved.data;
  const [choosing, setChoosing] = useState(false);
  const handOver = useHandOver();
  const { offerUnlock } = useVault();
  const start = useStart(async () => {
    await offerUnlock(vault.ServesTask);
    const run = await runs.StartTask(task, handOver.use);
    onChange("");
    return run;
  });
  const choose = useMutation({ mutationFn: (next: Settings) => settings.Save(next), onSuccess: () => start.reset() });
  const canStart = task.trim() !== "" && !start.isPending && !choose.isPending;

  function submit() {
    if (current?.model.name === "") setChoosing(true);
    else start.mutate();
  }

  return (
    <>
      <div className="task-box card">
        <TextField aria-labelledby={labelledBy} value={task} onChange={onChange} autoFocus>
          <TextArea
            rows={3}
            placeholder="Say it as you would to a colleague, and name the website."
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              if (canStart) submit();
            }}
          />
        </TextField>
        {handOver.chip}
        <div className="task-tools tools row">
          {current && (
            <ModelMenu
              open={choosing}
              setOpen={setChoosing}
              choice={current.model}
              onPick={(name) => choose.mutate({ ...current, model: { ...current.model, name } })}
            >
              <Button look="quiet">
                <span className="one-line">
                  {current.model.name ? `Model: ${current.model.name}` : "Choose a model"}
                </span>
                <ChevronDown />
              </Button>
            </ModelMenu>
          )}
          <BrowserButton />
          {handOver.button}
          <span className="grow" />
          <Button look="primary" icon={ArrowUp} isDisabled={!canStart} onPress={submit}>
            Start
          </Button>
        </div>
      </div>
      <Failure error={saved.error ?? choose.error ?? start.error} />
    </>
  );
}
