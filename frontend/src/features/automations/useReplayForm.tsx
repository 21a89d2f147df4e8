import { useState } from "react";
import { runs, vault, type Automation, type Variable } from "../../api";
import { errorOf, problemOf } from "../../api/problem";
import { Field } from "../../ui/Field";
import { FileField } from "../../ui/FileField";
import { useStart } from "../runs/useStart";
import { useVault } from "../vault/useVault";
import { SecretField } from "./SecretField";

/** Says whether a replay cannot start until the person gives this value. */
export const isNeeded = (variable: Variable) =>
  variable.secret ? !variable.supplied && !variable.one_time : variable.file && variable.default === "";

const cannotGoWithout = errorOf({
  code: "needs_secret",
  what: "This automation cannot run without a secret from your vault.",
  next: "Run it again and unlock the vault, or open the automation and type the secret for one run.",
});

export function useStartReplay() {
  const { offerUnlock } = useVault();
  return async (id: number, values: Record<string, string>) => {
    await offerUnlock(() => vault.ServesReplay(id, values));
    return runs.StartReplay(id, values).catch((error: unknown) => {
      throw problemOf(error).code === "vault_locked" ? cannotGoWithout : error;
    });
  };
}

/** Gives a field for each variable, and the replay that uses what they hold. */
export function useReplayForm({ id, variables }: Automation) {
  const [values, setValues] = useState(() => Object.fromEntries(variables.map((v) => [v.name, v.default])));
  const startReplay = useStartReplay();
  const replay = useStart(() => startReplay(id, values));
  const firstNeeded = variables.find(isNeeded);

  const fields = variables.map((variable) => {
    const props = {
      label: variable.label,
      value: values[variable.name],
      onChange: (value: string) => setValues((others) => ({ ...others, [variable.name]: value })),
      isRequired: isNeeded(variable),
      autoFocus: variable === firstNeeded,
    };
    if (variable.file) return <FileField key={variable.name} {...props} />;
    if (variable.secret) return <SecretField key={variable.name} variable={variable} {...props} />;
    return <Field key={variable.name} {...props} multiline={variable.default.includes("\n")} />;
  });

  return { fields, replay };
}
