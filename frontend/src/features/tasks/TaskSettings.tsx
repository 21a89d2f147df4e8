import { useMutation } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { tasks, type TaskOptions } from "../../api";
import { useSettings, useTaskOptions } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Field } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { Switch } from "../../ui/Switch";
import { ModelMenu } from "../models/ModelMenu";
import { providers } from "../models/words";
import { Group } from "../settings/Group";

const pictures = [
  { value: "true", name: "Every step", about: "Sees the most." },
  { value: "auto", name: "When it asks", about: "Quicker and cheaper." },
  { value: "false", name: "Never", about: "It gets only the text." },
];

export function TaskSettings() {
  return <Loaded query={useTaskOptions()}>{(options) => <TaskForm {...options} />}</Loaded>;
}

function TaskForm({ saved, defaults }: TaskOptions) {
  const [edits, setEdits] = useState<Record<string, string>>({});
  const changes = Object.entries(edits)
    .map(([name, value]) => [name, value.trim()] as const)
    .filter(([name, value]) => value !== (saved[name] ?? ""));
  const save = useMutation({ mutationFn: () => tasks.SaveOptions(Object.fromEntries(changes)) });

  const text = (name: string) => ({
    value: edits[name] ?? saved[name] ?? "",
    onChange: (value: string) => setEdits({ ...edits, [name]: value }),
  });
  // The default is saved as nothing, so that it can improve in a later release.
  const choice = (name: string) => ({
    value: text(name).value || (defaults[name] ?? ""),
    onChange: (value: string) => text(name).onChange(value === defaults[name] ? "" : value),
  });
  const flag = (name: string) => ({
    isSelected: choice(name).value === "true",
    onChange: (on: boolean) => choice(name).onChange(String(on)),
  });

  return (
    <Group
      title="Tasks"
      about="These hold for every task that starts from now on."
      changed={changes.length > 0}
      save={save}
    >
      <Switch
        label="Check the result"
        about="A model looks over the finished task. If it disagrees, the run is “Not confirmed”."
        {...flag("use_judge")}
      />
      <Switch
        label="Quick mode"
        about="Shorter instructions and no plan. Faster and cheaper, but worse at long tasks."
        {...flag("flash_mode")}
      />
      <Switch
        label="Show progress on the page"
        about="Names the step under way in a corner of the browser."
        {...flag("demo_mode")}
      />
      <Choices label="Show the model pictures of the page" choices={pictures} {...choice("use_vision")} />
      <div className="columns">
        <Field
          label="Spending limit"
          placeholder={defaults.max_cost}
          hint="US dollars for one task, where Errand knows the model’s price."
          validate={above0(/^\$?(\d{1,6}|\d{0,6}\.\d+)$/, "Write an amount above zero, such as 0.50.")}
          {...text("max_cost")}
        />
        <Field
          label="Step limit"
          placeholder={defaults.max_steps}
          hint="How often the model may decide what to do next."
          validate={above0(/^\d{1,6}$/, "Write a whole number above zero, such as 50.")}
          {...text("max_steps")}
        />
      </div>
      <Field
        label="Extra instructions"
        multiline
        placeholder="For example: Answer in German. Our customer number is 1234."
        hint="The model reads these with every task, so do not write a password here."
        {...text("extend_system_message")}
      />
      <Fallback {...text("fallback_llm")} />
      <details className="folded" open={saved.allow_scripts === "true" || undefined}>
        <summary>Advanced</summary>
        <Switch
          label="Allow scripts"
          about="Tasks and automations may run code in a page, where it can do whatever you can. You are shown each script and asked first."
          {...flag("allow_scripts")}
        />
      </details>
    </Group>
  );
}

const above0 = (form: RegExp, advice: string) => (written: string) =>
  written.trim() === "" || (form.test(written.trim()) && /[1-9]/.test(written)) ? null : advice;

function Fallback({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const main = useSettings().data?.model;
  const [choosing, setChoosing] = useState(false);
  const prefix = `${main?.provider}:`;
  const named = (written: string) => providers.some((provider) => written.trim().startsWith(`${provider.value}:`));
  return (
    <Field
      label="Fallback model"
      placeholder="None"
      hint="Takes over if your model is busy or failing. Another provider’s needs the key that you saved for it."
      value={value}
      onChange={onChange}
      validate={(written) =>
        written.trim() === "" || named(written)
          ? null
          : "Choose one from the list, or put ollama:, openai:, anthropic: or gemini: before its name."
      }
      beside={
        main && (
          <ModelMenu
            open={choosing}
            setOpen={setChoosing}
            choice={{ ...main, name: value.startsWith(prefix) ? value.slice(prefix.length) : "" }}
            onPick={(name) => onChange(prefix + name)}
            inSettings
          >
            <Button>
              Choose <ChevronDown />
            </Button>
          </ModelMenu>
        )
      }
    />
  );
}
