import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../api";
import { Cancelled, problemOf } from "../api/problem";
import { useGo, type Topic } from "../shell/navigation";
import { Button } from "./Button";
import { Notice, reveal } from "./Notice";

/** Where in Settings a Problem is mended, by its code. */
const mendedIn: [RegExp, Topic][] = [
  [/^(no_model|model_unreachable|model_key)$/, "model"],
  [/^(no_browser|browser_failed|browser_forbidden|mine_.*|profile_in_use|signing_in)$/, "browsers"],
  [/^vault_(?!wrong_passphrase|differs)/, "secrets"],
  [/^(site_list|site_not_allowed)$/, "sites"],
];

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
  const topic = mendedIn.find(([codes]) => codes.test(problem.code))?.[1];
  const toSettings = !inSettings && topic && (
    <Button onPress={() => go({ screen: "settings", topic })}>Open Settings</Button>
  );
  return (
    <Notice
      ref={reveal}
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
  if (!error || error instanceof Cancelled) return null;
  return (
    <ProblemNotice
      problem={problemOf(error)}
      inSettings={inSettings}
      actions={retry && <Button onPress={retry}>Try again</Button>}
    />
  );
}
