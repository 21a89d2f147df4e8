// Numbers and times as people say them.

export const count = (n: number, noun: string) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export function duration(ms: number): string {
  if (ms < 9950) return `${Math.max(0.1, ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function day(at: number, now = new Date()): string {
  const date = new Date(at);
  const yesterday = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1);
  if (date.toDateString() === now.toDateString()) return "Today";
  if (date.toDateString() === yesterday.toDateString()) return "Yesterday";
  return date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

export const time = (at: number) => new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" });

export const when = (at: number) => `${day(at)}, ${time(at)}`;

export const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

/** The names in a line such as "a.example, b.example". */
export const listed = (line: string) => line.split(/[\s,;]+/).filter(Boolean);

export const size = (bytes: number) =>
  bytes >= 999.5e6 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;

export const dollars = (amount: number) => (amount > 0 && amount < 0.01 ? "Under $0.01" : `$${amount.toFixed(2)}`);

/** Writes out the characters that cannot be seen, with which code could hide a line break or reorder itself. */
export const spelledOut = (line: string) =>
  line.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
