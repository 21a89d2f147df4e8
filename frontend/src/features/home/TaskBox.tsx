import { useMutation } from "@tanstack/react-query";
import { ArrowUp, ChevronDown } from "lucide-react";
import { useState } from "react";
import { TextArea, TextField } from "react-aria-components";
import { settings, type Settings } from "../../api";
import { useSettings } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/ProblemNotice";
import { BrowserButton } from "../browsers/BrowserMenu";
import { useHandOver } from "../browsers/useHandOver";
import { ModelMenu } from "../models/ModelMenu";
import { AttachButton, Attachments, useAttach } from "../tasks/Attachments";
import { emptyDraft, onEnter, type Draft } from "../tasks/draft";
import { useStartTask } from "../tasks/useStartTask";

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
  labelledBy: string;
}

export function TaskBox({ draft, onChange, labelledBy }: Props) {
  const saved = useSettings();
  const current = saved.data;
  const [choosing, setChoosing] = useState(false);
  const handOver = useHandOver();
  const attached = { files: draft.files, onChange: (files: string[]) => onChange({ ...draft, files }) };
  const attach = useAttach(attached);
  const start = useStartTask(draft, { use: handOver.use }, () => onChange(emptyDraft));
  const choose = useMutation({ mutationFn: (next: Settings) => settings.Save(next), onSuccess: () => start.reset() });
  const canStart = draft.task.trim() !== "" && !start.isPending && !choose.isPending;

  function submit() {
    if (current?.model.name === "") setChoosing(true);
    else start.mutate();
  }

  return (
    <>
      <div className="task-box card">
        <TextField
          aria-labelledby={labelledBy}
          value={draft.task}
          onChange={(task) => onChange({ ...draft, task })}
          autoFocus
        >
          <TextArea
            rows={3}
            placeholder="Say it as you would to a colleague, and name the website."
            onKeyDown={onEnter(() => canStart && submit())}
          />
        </TextField>
        {handOver.chip}
        <Attachments {...attached} />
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
          <AttachButton attach={attach} />
          <Button look="primary" icon={ArrowUp} isDisabled={!canStart} onPress={submit}>
            Start
          </Button>
        </div>
      </div>
      <Failure error={saved.error ?? choose.error ?? attach.error ?? start.error} />
    </>
  );
}
