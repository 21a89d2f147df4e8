import { Hand } from "lucide-react";
import type { Run } from "../../api";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";

/** Points to a question from every other screen. It cannot answer: that needs the whole question in view. */
export function WaitingBar({ run }: { run: Run }) {
  const go = useGo();
  return (
    <div className="waiting-bar row" role="alert">
      <Hand className="warn" />
      <strong>Errand needs you</strong>
      <span className="grow one-line soft">{run.title}</span>
      <Button look="primary" onPress={() => go({ screen: "run", id: run.id })}>
        Show the question
      </Button>
    </div>
  );
}
