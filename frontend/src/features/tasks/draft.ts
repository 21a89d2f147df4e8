import type { KeyboardEvent } from "react";

/** A task that has not been started yet. */
export interface Draft {
  task: string;
  files: string[];
}

export const emptyDraft: Draft = { task: "", files: [] };

/** Enter sends. With Shift, or while a character is being composed, it is left to the box. */
export const onEnter = (send: () => void) => (event: KeyboardEvent) => {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  send();
};
