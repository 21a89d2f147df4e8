import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleStop, Download } from "lucide-react";
import { useState } from "react";
import { Label, ProgressBar } from "react-aria-components";
import { models, type Pull, type Suggestion } from "../../api";
import { usePulls } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Item, Items } from "../../ui/Items";
import { Notice, reveal } from "../../ui/Notice";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { size } from "../../ui/words";

export function Pulls({ address, suggested }: { address: string; suggested: Suggestion[] }) {
  const [name, setName] = useState("");
  const pulls = usePulls();
  const start = useMutation({
    mutationFn: (wanted: string) => models.StartPull({ provider: "ollama", name: wanted, base_url: address }),
  });
  const running = (wanted: string) => pulls.data?.some((pull) => pull.name === wanted && pull.status === "running");

  return (
    <Section title="Download a model" about="Ollama fetches it. You can use the rest of Errand meanwhile.">
      {pulls.data?.map((pull) => (
        <div key={pull.id} ref={pull.id === start.data?.id ? reveal : undefined} className="pull">
          {pull.status === "running" ? (
            <Progress pull={pull} />
          ) : (
            <Ended pull={pull} again={() => start.mutate(pull.name)} />
          )}
        </div>
      ))}
      <Items>
        {suggested.map((model) => (
          <Item key={model.name} icon={Download} title={model.name} tag={size(model.size)} about={model.note}>
            <Button
              aria-label={`Download ${model.name}`}
              isDisabled={running(model.name)}
              onPress={() => start.mutate(model.name)}
            >
              Download
            </Button>
          </Item>
        ))}
      </Items>
      <Form onSubmit={() => start.mutate(name, { onSuccess: () => setName("") })}>
        <Field
          label="Another model"
          placeholder="Its name at ollama.com/library"
          value={name}
          onChange={setName}
          beside={
            <Button type="submit" isDisabled={name.trim() === ""}>
              Download
            </Button>
          }
        />
      </Form>
      <Failure error={start.error ?? pulls.error} inSettings />
    </Section>
  );
}

const stages: Record<string, string> = { preparing: "Getting ready…", checking: "Checking the download…" };

function Progress({ pull: { id, name, stage, completed, total } }: { pull: Pull }) {
  const cancel = useMutation({ mutationFn: () => models.CancelPull(id) });
  const soFar = stages[stage] ?? `${size(completed)} of ${size(total)}`;
  return (
    <div className="stack">
      <div className="notice accent row">
        <ProgressBar
          className="grow"
          value={completed}
          maxValue={total || 1}
          isIndeterminate={!total}
          valueLabel={soFar}
        >
          {({ percentage = 0 }) => (
            <>
              <div className="row">
                <Label className="notice-title grow">Downloading {name}</Label>
                <span className="soft small">{soFar}</span>
              </div>
              <div className="progress">
                <div style={{ width: `${percentage}%` }} />
              </div>
            </>
          )}
        </ProgressBar>
        <Button aria-label={`Cancel downloading ${name}`} onPress={() => cancel.mutate()}>
          Cancel
        </Button>
      </div>
      <Failure error={cancel.error} inSettings />
    </div>
  );
}

function Ended({ pull: { name, status, problem }, again }: { pull: Pull; again: () => void }) {
  if (status === "done") return <Notice tone="good" icon={CircleCheck} title={`${name} is downloaded.`} />;
  if (problem) {
    return <ProblemNotice problem={problem} inSettings actions={<Button onPress={again}>Try again</Button>} />;
  }
  return (
    <Notice
      tone="plain"
      icon={CircleStop}
      title={`You cancelled the download of ${name}.`}
      actions={<Button onPress={again}>Carry on downloading</Button>}
    />
  );
}
