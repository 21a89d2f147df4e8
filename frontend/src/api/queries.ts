// Go owns the state. These hooks hold a copy, which refresh.ts keeps current by the first word of each key.
import { keepPreviousData, QueryClient, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import {
  automations,
  browsers,
  desktop,
  models,
  onChange,
  runs,
  settings,
  sites,
  tasks,
  vault,
  type ModelChoice,
} from ".";
import { refresher } from "./refresh";

const historyPage = 50;

export function connect(): QueryClient {
  const client = new QueryClient({
    defaultOptions: {
      // Calls go to Go, not the network, so being offline must not pause them.
      queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
      // A mutation's arguments may hold a secret, so none outlives its screen.
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
  const changed = refresher(client);
  onChange(changed);
  // The command line shares the data folder but sends no events.
  window.addEventListener("focus", () => ["runs", "settings"].forEach((type) => changed(type, 0)));
  const sayInFront = () => void desktop.SetInFront(document.hasFocus());
  window.addEventListener("focus", sayInFront);
  window.addEventListener("blur", sayInFront);
  sayInFront();
  return client;
}

export const useReady = () =>
  useQuery({ queryKey: ["ready"], queryFn: () => desktop.Ready().then(() => true), staleTime: Infinity });

export const useRun = (id: number) => useQuery({ queryKey: ["run", id], queryFn: () => runs.Get(id), gcTime: 0 });

export const useLatestRuns = () => useQuery({ queryKey: ["runs", "latest"], queryFn: () => runs.List(0, historyPage) });

export const useHistory = () =>
  useInfiniteQuery({
    queryKey: ["runs", "history"],
    queryFn: ({ pageParam }) => runs.List(pageParam, historyPage),
    initialPageParam: 0,
    getNextPageParam: (page) => (page.length === historyPage ? page.at(-1)?.id : undefined),
    gcTime: 0,
  });

/** The last picture stays until the next has arrived, so a live run does not flicker. */
export const usePicture = (id: number) =>
  useQuery({
    queryKey: ["picture", id],
    queryFn: () => runs.Picture(id),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 10_000,
  });

export const useQuestionPicture = (runID: number, questionID: number) =>
  useQuery({
    queryKey: ["question", runID, questionID],
    queryFn: () => runs.QuestionPicture(runID, questionID),
    staleTime: Infinity,
    gcTime: 0,
  });

export const useAutomations = () => useQuery({ queryKey: ["automations", "all"], queryFn: () => automations.List() });

export const useAutomation = (id: number) =>
  useQuery({ queryKey: ["automations", id], queryFn: () => automations.Get(id), gcTime: 0 });

export const useSettings = () => useQuery({ queryKey: ["settings"], queryFn: () => settings.Get() });

export const useModels = (choice: ModelChoice) =>
  useQuery({ queryKey: ["models", choice], queryFn: () => settings.Models(choice), gcTime: 0 });

/** Ollama tells nobody that it has started, so this watches for as long as it has not. */
export const useLocalModels = (address: string) =>
  useQuery({
    queryKey: ["ollama", address],
    queryFn: () => models.Local(address),
    refetchInterval: ({ state }) => Boolean(state.data?.problem) && 3000,
    gcTime: 0,
  });

export const usePulls = () => useQuery({ queryKey: ["pulls"], queryFn: () => models.Pulls() });

export const useTrials = () => useQuery({ queryKey: ["trials"], queryFn: () => models.Trials() });

export const useTaskOptions = () => useQuery({ queryKey: ["settings", "tasks"], queryFn: () => tasks.Options() });

export const useVaultState = () => useQuery({ queryKey: ["settings", "vault"], queryFn: () => vault.State() });

export const useSecrets = () => useQuery({ queryKey: ["settings", "secrets"], queryFn: () => vault.List() });

export const useSites = () => useQuery({ queryKey: ["settings", "sites"], queryFn: () => sites.Get() });

/** Chrome tells nobody that it has opened or that its switch is on, so a screen that waits for that watches. */
export const useBrowsers = ({ watch = false } = {}) =>
  useQuery({ queryKey: ["browsers"], queryFn: () => browsers.Get(), refetchInterval: watch && 1000 });

export const useMyTabs = () => useQuery({ queryKey: ["tabs"], queryFn: () => browsers.MyTabs(), gcTime: 0 });
