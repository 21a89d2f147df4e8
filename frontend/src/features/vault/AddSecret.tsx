import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { vault, type Variable } from "../../api";
import { problemOf } from "../../api/problem";
import { Choices } from "../../ui/Choices";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { useVault } from "./useVault";

const kinds = [
  { value: "password", name: "A password", about: "Or a PIN." },
  { value: "code", name: "A two-step code", about: "Made as needed." },
];

interface Props {
  /** The automation's secret that it is for, whose name and site it must have. */
  variable?: Variable;
  /** What has already been typed for it. */
  typed?: string;
  onClose: () => void;
}

export function AddSecret({ variable, typed = "", onClose }: Props) {
  const { withVault } = useVault();
  const [draft, setDraft] = useState({
    kind: variable?.one_time ? "code" : "password",
    site: variable?.site ?? "",
    name: variable?.name ?? "",
    value: typed,
  });
  const [differs, setDiffers] = useState<string>();
  const totp = draft.kind === "code";
  const name = draft.name.trim() || draft.kind;
  const keep = useMutation({
    mutationFn: (replace: boolean) =>
      withVault(() => vault.Keep({ name, site: draft.site, value: draft.value, totp, replace })),
    onSuccess: onClose,
    onError: (error) => {
      const { code, what } = problemOf(error);
      if (code !== "vault_differs") return;
      keep.reset();
      setDiffers(what);
    },
  });
  const bound = (part: keyof typeof draft) => ({
    value: draft[part],
    onChange: (text: string) => setDraft((others) => ({ ...others, [part]: text })),
  });

  return (
    <FormDialog
      title={variable ? `Keep “${variable.label}” in the vault` : "Add a secret"}
      verb="Keep"
      action={{ ...keep, mutate: () => keep.mutate(false) }}
      onClose={onClose}
    >
      {!variable && <Choices label="What is it?" choices={kinds} {...bound("kind")} />}
      <Field label="Site" placeholder="example.com" isRequired autoFocus={!variable} {...bound("site")} />
      <Field
        label={totp ? "Set-up key" : "Password"}
        type="password"
        hint={totp ? "The site shows it beside the QR code when you add an authenticator app." : undefined}
        isRequired
        autoFocus={Boolean(variable)}
        {...bound("value")}
      />
      {!variable && (
        <Field
          label="Name (optional)"
          placeholder={draft.kind}
          hint="Tells two secrets for one site apart."
          {...bound("name")}
        />
      )}
      {differs && (
        <FormDialog
          title="Replace the one in your vault?"
          verb="Replace"
          destructive
          action={{ ...keep, mutate: () => keep.mutate(true) }}
          onClose={() => setDiffers(undefined)}
        >
          <p className="soft">{differs} It would be lost. To keep both, cancel and give this one another name.</p>
        </FormDialog>
      )}
    </FormDialog>
  );
}
