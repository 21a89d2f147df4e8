import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { expect, test, vi } from "vitest";
import { refresher } from "./refresh";

// watch shows run 1 as a screen would, and lets the test answer each read when it likes.
function watch() {
  const client = new QueryClient();
  const reads: ((status: string) => void)[] = [];
  const queryFn = () => new Promise<string>((answer) => reads.push(answer));
  new QueryObserver(client, { queryKey: ["run", 1], queryFn }).subscribe(() => {});
  return {
    reads,
    changed: refresher(client),
    asked: (times: number) => vi.waitFor(() => expect(reads).toHaveLength(times), 30_000),
    shows: (status: string) => vi.waitFor(() => expect(client.getQueryData(["run", 1])).toBe(status), 30_000),
  };
}

test("a change during the first read is not lost", async () => {
  const { reads, changed, asked, shows } = watch();
  changed("run", 1);
  await asked(2);
  reads[1]("done");
  reads[0]("running");
  await shows("done");
});

test("a burst of changes costs one more read", async () => {
  const { reads, changed, asked, shows } = watch();
  reads[0]("queued");
  await shows("queued");
  changed("run", 1);
  await asked(2);
  for (let i = 0; i < 100; i++) changed("run", 1);
  reads[1]("running");
  await asked(3);
  reads[2]("done");
  await shows("done");
  expect(reads).toHaveLength(3);
});
