import { useMutation } from "@tanstack/react-query";
import { ChevronDown, CircleCheck } from "lucide-react";
import { useState } from "react";
import { settings, type ModelChoice, type Settings } from "../../api";
import { useSettings } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Field } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";
import { useVault } from "../vault/useVault";
import { Group } from "./Group";
import { ModelMenu } from "./ModelMenu";

const providers = [
  { value: "ollama", name: "Ollama", about: "Free, and runs on this computer." },
  { value: "openai", name: "OpenAI or compatible", about: "The pages it works on are sent to it." },
];

export function ModelSettings() {
  return <Loaded query={useSettings()}>{(saved) => <ModelForm saved={saved} />}</Loaded>;
}

function ModelForm({ saved }: { saved: Settings }) {
  const { withVault } = useVault();
  const [choice, setChoice] = useState(saved.model);
  const [choosing, setChoosing] = useState(false);
  const test = useMutation({ mutationFn: () => withVault(() => settings.CheckModel(choice)) });
  const forget = useMutation({ mutationFn: () => settings.ForgetKey() });
  const sameAddress = choice.provider === saved.model.provider && choice.base_url === saved.model.base_url;
  const keyHint = sameAddress && saved.key_kept ? "Your key is in the vault. Type another to replace it." : undefined;

  function change(part: Partial<ModelChoice>) {
    setChoice({ ...choice, ...part });
    test.reset();
  }

  function switchTo(provider: string) {
    const start = provider === saved.model.provider ? saved.model : { provider, name: "", base_url: "" };
    change({ ...start, api_key: "" });
  }

  return (
    <Group
      title="Model"
      about="A model is needed only to do a task from a sentence. Recording and replaying use none."
      draft={{ ...saved, model: choice }}
      changed={!sameAddress || choice.name !== saved.model.name || Boolean(choice.api_key)}
      onSaved={({ model }) => setChoice(model)}
      actions={
        <Button isPending={test.isPending} onPress={() => test.mutate()}>
          Test
        </Button>
      }
    >
      <Choices label="Provider" value={choice.provider} onChange={switchTo} choices={providers} />
      <Field
        label="Address"
        placeholder={`Leave empty for ${choice.provider === "ollama" ? "Ollama’s usual address" : "OpenAI itself"}`}
        value={choice.base_url}
        onChange={(base_url) => change({ base_url })}
      />
      {choice.provider !== "ollama" && (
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
      <Failure error={test.error ?? forget.error} inSettings />
    </Group>
  );
}
