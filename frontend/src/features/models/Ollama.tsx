import { Box, CircleCheck, Cloud, PowerOff } from "lucide-react";
import type { Model, Trial } from "../../api";
import { useLocalModels, useTrials } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Item, Items } from "../../ui/Items";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { Spinner } from "../../ui/Spinner";
import { count } from "../../ui/words";
import { Pulls } from "./Pulls";
import { abilities, specOf, whereItRuns } from "./words";

/** Says whether Ollama was found at an address, and what to do if it was not. */
export function OllamaState({ address }: { address: string }) {
  const { data: local, error, refetch } = useLocalModels(address);
  if (error) return <Failure error={error} retry={() => void refetch()} inSettings />;
  if (local?.problem) {
    return (
      <Notice tone="warn" icon={PowerOff} title={local.problem.what}>
        <p>{local.problem.next}</p>
        <p className="soft small">Errand keeps looking, and will notice when it is there.</p>
      </Notice>
    );
  }
  return (
    <p className="row soft small" role="status">
      {local ? <CircleCheck className="good" /> : <Spinner />}
      {!local && "Looking for Ollama…"}
      {local && `Ollama is running at ${local.host}, with ${count(local.models.length, "model")}.`}
      {local?.models.length === 0 && " Download one below."}
    </p>
  );
}

interface Props {
  address: string;
  /** The saved model, as specOf writes it, if it is at this address. */
  inUse: string | undefined;
  onUse: (name: string) => void;
  onTry: (name: string) => void;
}

/** What a running Ollama has, and what it could download. */
export function OllamaModels({ address, inUse, onUse, onTry }: Props) {
  const local = useLocalModels(address).data;
  const trials = useTrials().data;
  if (local?.state !== "running") return null;
  return (
    <>
      <Section title="Your Ollama models" about="Try one on the practice shop to learn whether it is up to the job.">
        <Items empty="None yet. Download one below.">
          {local.models.map((model) => (
            <Item
              key={model.name}
              icon={model.remote ? Cloud : Box}
              title={model.name}
              tag={specOf(model) === inUse ? "In use" : undefined}
              about={describe(
                model,
                trials?.find((trial) => trial.model === specOf(model)),
              )}
            >
              {!model.unusable && (
                <>
                  <Button look="quiet" aria-label={`Try ${model.name}`} onPress={() => onTry(model.name)}>
                    Try
                  </Button>
                  <Button
                    aria-label={`Use ${model.name}`}
                    isDisabled={specOf(model) === inUse}
                    onPress={() => onUse(model.name)}
                  >
                    Use
                  </Button>
                </>
              )}
            </Item>
          ))}
        </Items>
      </Section>
      <Pulls address={address} suggested={local.suggested} />
    </>
  );
}

function describe(model: Model, trial: Trial | undefined): string {
  const verdict = trial && (trial.verdict === "passed" ? "Passed its trial" : "Did not pass its trial");
  return model.unusable || [whereItRuns(model), abilities(model), verdict].filter(Boolean).join(" · ");
}
