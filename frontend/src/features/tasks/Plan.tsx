import type { Run } from "../../api";
import { isFinished, statusOfStep, type Status } from "../runs/status";
import { StatusIcon } from "../runs/StatusIcon";

/** The model's own plan, folded to one line. */
export function Plan({ run }: { run: Run }) {
  const { plan } = run.work;
  if (!plan?.length) return null;
  const working = !isFinished(run);
  const done = plan.filter(({ status }) => status === "done").length;
  const current = working && plan.find(({ status }) => status === "current");

  function statusOf(status: string): Status {
    if (status === "current" && working) return statusOfStep({ status: "running" });
    return statusOfStep({ status: status === "done" || status === "skipped" ? status : "Not done yet" });
  }

  return (
    <details className="plan card">
      <summary className="one-line">
        <strong>Plan</strong>{" "}
        <span className="soft">
          {done} of {plan.length} done{current && ` · Now: ${current.text}`}
        </span>
      </summary>
      <ol tabIndex={0}>
        {plan.map(({ text, status }, index) => (
          <li key={index} className="row">
            <span role="img" aria-label={statusOf(status).label} title={statusOf(status).label}>
              <StatusIcon status={statusOf(status)} />
            </span>
            {text}
          </li>
        ))}
      </ol>
    </details>
  );
}
