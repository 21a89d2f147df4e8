import { useMutation } from "@tanstack/react-query";
import { History, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { runs, type Run } from "../../api";
import { useHistory } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/Empty";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { count, day, time } from "../../ui/words";
import { isFinished, kindOf, statusOf } from "../runs/status";
import { StatusIcon } from "../runs/StatusIcon";
import "./history.css";

export function HistoryScreen() {
  const go = useGo();
  const history = useHistory();
  const [doomed, setDoomed] = useState<Run>();

  return (
    <Page title="History" narrow>
      <Loaded query={history}>
        {({ pages }) =>
          pages[0]?.length ? (
            [...byDay(pages.flat())].map(([name, ofDay]) => (
              <section key={name} className="history-day">
                <h2 className="soft">{name}</h2>
                <ul className="card divided">
                  {ofDay.map((run) => (
                    <RunRow key={run.id} run={run} onDelete={() => setDoomed(run)} />
                  ))}
                </ul>
              </section>
            ))
          ) : (
            <Empty
              icon={History}
              title="Nothing has run yet"
              actions={<Button onPress={() => go({ screen: "home" })}>Start something</Button>}
            >
              Every task, recording and replay is kept here, with its steps and pictures.
            </Empty>
          )
        }
      </Loaded>
      {history.hasNextPage && (
        <Button isPending={history.isFetchingNextPage} onPress={() => void history.fetchNextPage()}>
          Show older runs
        </Button>
      )}
      {doomed && <DeleteRun run={doomed} onClose={() => setDoomed(undefined)} />}
    </Page>
  );
}

function byDay(all: Run[]): Map<string, Run[]> {
  const days = new Map<string, Run[]>();
  for (const run of all) {
    const name = day(run.created_at);
    days.set(name, [...(days.get(name) ?? []), run]);
  }
  return days;
}

function RunRow({ run, onDelete }: { run: Run; onDelete: () => void }) {
  const go = useGo();
  const status = statusOf(run);
  // A set, since "Recording" is both a status and a kind.
  const facts = new Set([status.label, kindOf(run), count(run.step_count, "step")]);
  return (
    <li className="history-row row">
      <AriaButton className="history-open row grow" onPress={() => go({ screen: "run", id: run.id })}>
        <StatusIcon status={status} />
        <span className="grow">
          <strong className="one-line">{run.title}</strong> <span className="soft small">{[...facts].join(" · ")}</span>
        </span>
        <span className="soft small">{time(run.created_at)}</span>
      </AriaButton>
      <Button
        look="quiet"
        icon={Trash2}
        aria-label={`Delete ${run.title}`}
        isDisabled={!isFinished(run)}
        onPress={onDelete}
      />
    </li>
  );
}

function DeleteRun({ run, onClose }: { run: Run; onClose: () => void }) {
  const remove = useMutation({ mutationFn: () => runs.Delete(run.id), onSuccess: onClose });
  return (
    <FormDialog title="Delete this run?" verb="Delete" destructive action={remove} onClose={onClose}>
      <p className="two-lines">“{run.title}”</p>
      <p className="soft">Its steps and pictures will be gone for good. Automations and downloaded files are kept.</p>
    </FormDialog>
  );
}
