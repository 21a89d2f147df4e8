import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import { runs, type Question } from "../../api";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";

/** Takes no focus, so that a key meant for something else cannot approve. */
export function Approval({ runID, question }: { runID: number; question: Question }) {
  const answer = useMutation({ mutationFn: (yes: boolean) => runs.Answer(runID, question.id, yes) });
  return (
    <>
      <Notice
        tone="accent"
        icon={Hand}
        title={question.text}
        actions={
          <>
            <Button onPress={() => answer.mutate(false)}>Don’t allow</Button>
            <Button look="primary" onPress={() => answer.mutate(true)}>
              Allow
            </Button>
          </>
        }
      >
        <p>Errand is waiting for your answer{question.site && ` before it goes on at ${question.site}`}.</p>
      </Notice>
      <Failure error={answer.error} />
    </>
  );
}
