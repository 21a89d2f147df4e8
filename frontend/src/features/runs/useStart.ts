import { useMutation } from "@tanstack/react-query";
import type { Run } from "../../api";
import { useGo } from "../../shell/navigation";

/** Starts a run and shows it. start gives undefined when it has something to ask first. */
export function useStart(start: () => Promise<Run | undefined>) {
  const go = useGo();
  return useMutation({
    mutationFn: start,
    onSuccess: (run) => {
      if (run) go({ screen: "run", id: run.id });
    },
  });
}
