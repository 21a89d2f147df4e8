import { useMutation } from "@tanstack/react-query";
import { FileDown, FileText, FolderOpen } from "lucide-react";
import { runs, type Run } from "../../api";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/ProblemNotice";
import { fileName } from "../../ui/words";

const folderOf = (path: string) => path.slice(0, -fileName(path).length);

/** What the model handed over and what the run downloaded, folder by folder. */
export function Files({ run }: { run: Run }) {
  const show = useMutation({ mutationFn: (path: string) => runs.ShowInFolder(run.id, path) });
  const all = [...new Set([...(run.work.files ?? []), ...run.downloads])];
  if (all.length === 0) return null;
  const onePerFolder = [...new Map(all.map((path) => [folderOf(path), path]))];
  return (
    <>
      <section className="card divided" aria-label="Files">
        {onePerFolder.map(([folder, one]) => (
          <div key={folder} className="files row">
            <ul className="grow">
              {all
                .filter((path) => folderOf(path) === folder)
                .map((path) => (
                  <li key={path} className="row" title={path}>
                    {run.downloads.includes(path) ? <FileDown className="accent" /> : <FileText className="accent" />}
                    <span className="one-line">{fileName(path)}</span>
                  </li>
                ))}
            </ul>
            <Button icon={FolderOpen} onPress={() => show.mutate(one)}>
              Show in folder
            </Button>
          </div>
        ))}
      </section>
      <Failure error={show.error} />
    </>
  );
}
