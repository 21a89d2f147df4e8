import { useMutation } from "@tanstack/react-query";
import { FileDown, FolderOpen } from "lucide-react";
import { runs, type Run } from "../../api";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/ProblemNotice";
import { fileName } from "../../ui/words";

export function Downloads({ run }: { run: Run }) {
  const show = useMutation({ mutationFn: () => runs.ShowDownloads(run.id) });
  return (
    <>
      <section className="downloads card row" aria-label="Downloaded files">
        <ul className="grow">
          {run.downloads.map((path) => (
            <li key={path} className="row" title={path}>
              <FileDown className="accent" />
              <span className="one-line">{fileName(path)}</span>
            </li>
          ))}
        </ul>
        <Button icon={FolderOpen} onPress={() => show.mutate()}>
          Show in folder
        </Button>
      </section>
      <Failure error={show.error} />
    </>
  );
}
