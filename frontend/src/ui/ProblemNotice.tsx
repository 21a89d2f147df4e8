import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../api";
import { problemOf } from "../api/problem";
import { useGo } from "../shell/navigation";
import { Button } from "./Button";
import { Notice } from "./Notice";

const mendedInSettings = ["no_browser", "browser_failed", "no_model", "model_unreachable", "model_key"];

interface Props {
  problem: Problem;
  /** Goes above What, to say where it happened. */
  heading?: string;
  /** Set in Settings, where a button that leads there would do nothing. */
  inSettings?: boolean;
  actions?: ReactNode;
}

export function ProblemNotice({ problem, heading, inSettings, actions }: Props) {
  const go = useGo();
  const toSettings = !inSettings && mendedInSettings.includes(problem.code) && (
    <Button onPress={() => go({ screen: "settings" })}>Open Settings</Button>
  );
  return (
    <Notice
      tone="warn"
      icon={TriangleAlert}
      title={heading ?? problem.what}
      actions={
        (toSettings || actions) && (
          <>
            {actions}
            {toSettings}
          </>
        )
      }
    >
      {heading && <p>{problem.what}</p>}
      <p>{problem.next}</p>
      {problem.details && (
        <details className="soft small">
          <summary>Details</summary>
          <pre>{problem.details}</pre>
        </details>
      )}
    </Notice>
  );
}

/** Shows why a call failed, or nothing when it did not. */
export function Failure({ error, retry, inSettings }: { error: unknown; retry?: () => void; inSettings?: boolean }) {
  if (!error) return null;
  return (
    <ProblemNotice
      problem={problemOf(error)}
      inSettings={inSettings}
      actions={retry && <Button onPress={retry}>Try again</Button>}
    />
  );
}
