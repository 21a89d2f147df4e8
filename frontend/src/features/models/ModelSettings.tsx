import { useMutation } from "@tanstack/react-query";
import { ChevronDown, CircleCheck, FlaskConical } from "lucide-react";
import { useState } from "react";
import { models, settings, type ModelChoice, type Settings } from "../../api";
import { useSettings } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Field } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";
import { Group } from "../settings/Group";
import { useSave } from "../settings/useSave";
import { useVault } from "../vault/useVault";
import { ModelMenu } from "./ModelMenu";
import { OllamaModels, OllamaState } from "./Ollama";
import { Verdict } from "./Verdict";
import { providers, specOf } from "./words";

export function ModelSettings() {
  return <Loaded query={useSettings()}>{(saved) => <ModelForm saved={saved} />}</Loaded>;
}

function ModelForm({ saved }: { saved: Settings }) {
  const { withVault } = useVault();
  const [choice, setChoice] = useState(saved.model);
  const [choosing, setChoosing] = useState(false);
  // Ollama is sought only at an address that has been typed to its end.
  const [address, setAddress] = useState(choice.base_url);
  const save = useSave({ ...saved, model: choice }, ({ model }) => {
    setChoice(model);
    setAddress(model.base_url);
  });
  const use = useMutation({
    mutationFn: (name: string) => settings.Save({ ...saved, model: { ...choice, name } }),
    onSuccess: ({ model }) => change(model),
  });
  const trial = useMutation({ mutationFn: (name: string) => withVault(() => models.StartTrial({ ...choice, name })) });
  const test = useMutation({ mutationFn: () => withVault(() => settings.CheckModel(choice)) });
  const forget = useMutation({ mutationFn: () => settings.ForgetKey() });
  const sameAddress = choice.provider === saved.model.provider && choice.base_url === saved.model.base_url;
  const ollama = choice.provider === "ollama";
  const keyHint = sameAddress && saved.key_kept ? "Your key is in the vault. Type another to replace it." : undefined;

  function change(part: Partial<ModelChoice>) {
    setChoice({ ...choice, ...part });
    test.reset();
    trial.reset();
  }

  function switchTo(provider: string) {
    const start = provider === saved.model.provider ? saved.model : { provider, name: "", base_url: "" };
    change({ ...start, api_key: "" });
    setAddress(start.base_url);
  }

  function tryOut(name: string) {
    change({ name });
    trial.mutate(name);
  }

  return (
    <>
      <Group
        title="Model"
        about="A model is needed only to do a task from a sentence. Recording and replaying use none."
        changed={!sameAddress || choice.name !== saved.model.name || Boolean(choice.api_key)}
        save={save}
        actions={
          <>
            <Button isPending={test.isPending} onPress={() => test.mutate()}>
              Test
            </Button>
            <Button
              icon={FlaskConical}
              isDisabled={choice.name.trim() === ""}
              isPending={trial.isPending}
              onPress={() => tryOut(choice.name)}
            >
              Try this model
            </Button>
          </>
        }
      >
        <Choices label="Provider" value={choice.provider} onChange={switchTo} choices={providers} />
        {ollama && <OllamaState address={address} />}
        <Field
          label="Address"
          placeholder={`Leave empty for ${providers.find(({ value }) => value === choice.provider)?.usual}`}
          value={choice.base_url}
          onChange={(base_url) => change({ base_url })}
          onBlur={() => setAddress(choice.base_url)}
        />
        {!ollama && (
          <Field
            label="Key"
            type="password"
            placeholder={keyHint ? "••••••••" : "The API key from your provider"}
            hint={keyHint}
            value={choice.api_key ?? ""}
            onChange={(api_key) => change({ api_key })}
            beside={keyHint && <Button onPress={() => forget.mutate()}>Forget key</Button>}
          />
        )}
        <Field
          label="Model"
          placeholder="None chosen"
          value={choice.name}
          onChange={(name) => change({ name })}
          beside={
            <ModelMenu
              open={choosing}
              setOpen={setChoosing}
              choice={choice}
              onPick={(name) => change({ name })}
              inSettings
            >
              <Button>
                Choose <ChevronDown />
              </Button>
            </ModelMenu>
          }
        />
        {test.isSuccess && <Notice tone="good" icon={CircleCheck} title={`${choice.name} is ready to use.`} />}
        <Verdict choice={choice} started={trial.data?.id} />
        <Failure error={test.error ?? forget.error ?? trial.error ?? use.error} inSettings />
      </Group>
      {ollama && (
        <OllamaModels
          address={address}
          inUse={sameAddress ? specOf(saved.model) : undefined}
          onUse={(name) => use.mutate(name)}
          onTry={tryOut}
        />
      )}
    </>
  );
}
