import { useMutation } from "@tanstack/react-query";
import { Info, Lock, LockOpen } from "lucide-react";
import { useContext, useState } from "react";
import { vault, type VaultState } from "../../api";
import { useVaultState } from "../../api/queries";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { ChoosePassphrase } from "./PassphraseDialogs";
import { AskForPassphrase } from "./useVault";

const sources: Record<string, string> = {
  keychain: "This computer’s keychain holds its key.",
  passphrase: "Your passphrase has unlocked it until you close Errand.",
  environment: "This computer supplies its passphrase.",
};

export function VaultSection() {
  return (
    <Section title="Vault" about="Your secrets and your model’s key are stored encrypted, on this computer only.">
      <Loaded query={useVaultState()} inSettings>
        {(state) => <VaultView state={state} />}
      </Loaded>
    </Section>
  );
}

function VaultView({ state: { status, source, problem } }: { state: VaultState }) {
  const ask = useContext(AskForPassphrase);
  const [dialog, setDialog] = useState<"passphrase" | "reset">();
  const close = () => setDialog(undefined);
  const mend = useMutation({ mutationFn: (call: () => Promise<void>) => call() });
  const reset = useMutation({ mutationFn: () => vault.Reset(), onSuccess: close });
  const afresh = <Button onPress={() => setDialog("reset")}>Start afresh…</Button>;
  const passphrase = (words: string) => <Button onPress={() => setDialog("passphrase")}>{words}</Button>;

  let notice;
  if (problem?.code === "vault_locked") {
    const unlock = (
      <Button look="primary" onPress={() => void ask("unlock")}>
        Unlock
      </Button>
    );
    notice = (
      <Notice
        tone="plain"
        icon={Lock}
        title="The vault is locked."
        actions={
          <>
            {unlock}
            {afresh}
          </>
        }
      >
        <p>Unlock it to let Errand use what it holds. If you have forgotten the passphrase, start afresh.</p>
      </Notice>
    );
  } else if (problem) {
    const retry = source === "keychain" && (
      <Button onPress={() => mend.mutate(() => vault.Unlock(""))}>Try again</Button>
    );
    notice = (
      <ProblemNotice
        problem={problem}
        inSettings
        actions={
          <>
            {retry}
            {problem.code !== "vault_newer" && afresh}
          </>
        }
      />
    );
  } else if (status === "open") {
    const toKeychain = source !== "keychain" && (
      <Button isPending={mend.isPending} onPress={() => mend.mutate(vault.UseKeychain)}>
        Use the keychain instead
      </Button>
    );
    const change = passphrase(source === "keychain" ? "Use a passphrase instead…" : "Change passphrase…");
    notice = (
      <Notice
        tone="good"
        icon={LockOpen}
        title="The vault is open."
        actions={
          <>
            {change}
            {toKeychain}
          </>
        }
      >
        <p>{sources[source]}</p>
      </Notice>
    );
  } else {
    notice = (
      <Notice
        tone="plain"
        icon={Info}
        title="The vault is not set up yet."
        actions={passphrase("Choose a passphrase…")}
      >
        <p>It sets itself up with your first secret, using this computer’s keychain if there is one.</p>
      </Notice>
    );
  }

  return (
    <>
      {notice}
      {reset.data && <p className="soft small">The old vault was set aside as {reset.data}</p>}
      <Failure error={mend.error} inSettings />
      {dialog === "passphrase" && <ChoosePassphrase changing onReply={close} />}
      {dialog === "reset" && (
        <FormDialog title="Start with an empty vault?" verb="Start afresh" destructive action={reset} onClose={close}>
          <p className="soft">
            You will have to enter your secrets and your model’s key again. The old vault’s file is set aside, not
            deleted. Automations and sign-ins are kept.
          </p>
        </FormDialog>
      )}
    </>
  );
}
