import { useMutation } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import { useState } from "react";
import { TextArea, TextField } from "react-aria-components";
import { runs, type Run } from "../../api";
import { useSettings } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/ProblemNotice";
import { BrowserButton } from "../browsers/BrowserMenu";
import { AttachButton, Attachments, useAttach } from "./Attachments";
import { emptyDraft, onEnter } from "./draft";
import { useStartTask } from "./useStartTask";

/** Gives a task that has ended more to do. */
export function FollowUp({ run }: { run: Run }) {
  const [draft, setDraft] = useState(emptyDraft);
  const attached = { files: draft.files, onChange: (files: string[]) => setDraft((now) => ({ ...now, files })) };
  const attach = useAttach(attached);
  const start = useStartTask(draft, { after: run }, () => setDraft(emptyDraft));
  const close = useMutation({ mutationFn: () => runs.Stop(run.id) });
  const model = useSettings().data?.model.name;
  const canSend = draft.task.trim() !== "" && !start.isPending;

  return (
    <>
      <section className="follow-up task-box card" aria-label="Follow up">
        <div className="row">
          <TextField
            className="grow"
            aria-label="What next?"
            value={draft.task}
            onChange={(task) => setDraft({ ...draft, task })}
          >
            <TextArea
              rows={Math.min(4, draft.task.split("\n").length)}
              placeholder="What next? Errand remembers this task."
              onKeyDown={onEnter(() => canSend && start.mutate())}
            />
          </TextField>
          <AttachButton attach={attach} />
          <Button look="tinted" icon={ArrowUp} isDisabled={!canSend} onPress={() => start.mutate()}>
            Follow up
          </Button>
        </div>
        <Attachments {...attached} />
        <div className="follow-up-place tools row soft small">
          {run.can_continue ? (
            <>
              <span>It goes on in the page that is still open.</span>
              <Button look="quiet" onPress={() => close.mutate()}>
                Close the page
              </Button>
            </>
          ) : (
            <>
              <span className="one-line">
                Its page is closed, so it goes on in a new tab{model && `, with ${model}`}.
              </span>
              <BrowserButton />
            </>
          )}
        </div>
      </section>
      <Failure error={start.error ?? attach.error ?? close.error} />
    </>
  );
}
