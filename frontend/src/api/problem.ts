import type { Problem } from ".";

/** Ends a call that the person called off, which is no failure to show. */
export class Cancelled extends Error {}

/** Makes an error that reads as one from Go does. */
export const errorOf = (problem: Problem) => new Error(JSON.stringify(problem));

/** Reads the Problem that Go sent as an error's message. Any other error is a fault of the window's own. */
export function problemOf(error: unknown): Problem {
  const message = error instanceof Error ? error.message : String(error);
  try {
    const sent = JSON.parse(message) as Partial<Problem>;
    if (typeof sent.what === "string") return sent as Problem;
  } catch {
    // Not from Go.
  }
  return {
    code: "unexpected",
    what: "Something went wrong that Errand did not expect.",
    next: "Try again.",
    details: message,
  };
}
