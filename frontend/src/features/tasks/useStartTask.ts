import { tasks, vault, type BrowserUse, type Run } from "../../api";
import { useStart } from "../runs/useStart";
import { useVault } from "../vault/useVault";
import type { Draft } from "./draft";

/** Starts a task, or follows up the run after, and shows the run that takes it on. */
export function useStartTask(draft: Draft, from: { use?: BrowserUse; after?: Run }, onStarted?: () => void) {
  const { offerUnlock } = useVault();
  return useStart(async () => {
    // A run that still has its page goes on with the secrets that it started with.
    if (!from.after?.can_continue) await offerUnlock(vault.ServesTask);
    const run = await tasks.Start(draft.task, draft.files, from.use ?? {}, from.after?.id ?? 0);
    onStarted?.();
    return run;
  });
}
