import type { QueryClient, QueryKey } from "@tanstack/react-query";

function affectedBy(type: string, runID: number): QueryKey[] {
  // An automation says which of its secrets the vault holds.
  if (type === "settings") return [["settings"], ["browsers"], ["automations"]];
  if (type === "browsers") return [["browsers"]];
  if (type === "pulls") return [["pulls"]];
  if (type === "models") return [["trials"], ["ollama"]];
  return [["runs"], ["automations"], runID ? ["run", runID] : ["run"]];
}

/**
 * Returns a listener that reads back whatever an event changed. Events that arrive during a read are
 * gathered into one more, so a burst neither piles up calls nor leaves an old answer on screen.
 */
export function refresher(client: QueryClient) {
  const stale = new Map<string, QueryKey>();
  let reading = false;

  async function readBack(queryKey: QueryKey) {
    // Invalidating alone would keep a first read that began before the change.
    await client.cancelQueries({ queryKey });
    await client.invalidateQueries({ queryKey });
  }

  async function drain() {
    reading = true;
    while (stale.size > 0) {
      const keys = [...stale.values()];
      stale.clear();
      await Promise.all(keys.map(readBack));
    }
    reading = false;
  }

  return (type: string, runID: number) => {
    for (const key of affectedBy(type, runID)) stale.set(key.join(), key);
    if (!reading) void drain();
  };
}
