import type { ReactNode } from "react";
import { Failure } from "./ProblemNotice";
import { Spinner } from "./Spinner";

interface Props<T> {
  query: { data: T | undefined; error: unknown; refetch: () => Promise<unknown> };
  /** The class of the box round the failed state. */
  frame?: string;
  inSettings?: boolean;
  children: (data: T) => ReactNode;
}

/** Gives a query its loading and failed states. */
export function Loaded<T>({ query, frame, inSettings, children }: Props<T>) {
  if (query.error) {
    return (
      <div className={frame}>
        <Failure error={query.error} retry={() => void query.refetch()} inSettings={inSettings} />
      </div>
    );
  }
  if (query.data === undefined) {
    return (
      <div className="loading row soft" role="status">
        <Spinner /> Loading…
      </div>
    );
  }
  return children(query.data);
}
