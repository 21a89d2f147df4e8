import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { vault } from "../../api";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import type { Reply } from "./useVault";

interface Props {
  onReply: (reply: Reply) => void;
}

export function Unlock({ forRun, onReply }: Props & { forRun: boolean }) {
  const [passphrase, setPassphrase] = useState("");
  const unlock = useMutation({ mutationFn: () => vault.Unlock(passphrase), onSuccess: () => onReply("open") });
  return (
    <FormDialog
      title="Unlock your vault"
      verb="Unlock"
      action={unlock}
      other={forRun && <Button onPress={() => onReply("skipped")}>Run without it</Button>}
      onClose={() => onReply("cancelled")}
    >
      <p className="soft">
        {forRun && "It holds something that this run may need. "}It stays unlocked until you close Errand.
      </p>
      <Field label="Passphrase" type="password" value={passphrase} onChange={setPassphrase} isRequired autoFocus />
    </FormDialog>
  );
}

export function ChoosePassphrase({ changing, onReply }: Props & { changing?: boolean }) {
  const [passphrase, setPassphrase] = useState("");
  const [again, setAgain] = useState("");
  const save = useMutation({ mutationFn: () => vault.SetPassphrase(passphrase), onSuccess: () => onReply("open") });
  return (
    <FormDialog
      title="Choose a passphrase"
      verb="Use this passphrase"
      action={save}
      onClose={() => onReply("cancelled")}
    >
      <p className="soft">
        {!changing && "This computer has no keychain that Errand can use, so a passphrase protects your vault. "}
        You will type it once each time you open Errand. If you forget it, nobody can open the vault.
      </p>
      <Field
        label="New passphrase"
        type="password"
        hint="At least 8 characters. Four unrelated words work well."
        value={passphrase}
        onChange={setPassphrase}
        isRequired
        autoFocus
      />
      <Field
        label="The same again"
        type="password"
        value={again}
        onChange={setAgain}
        validate={(typed) => (typed === passphrase ? null : "The two are not the same.")}
        isRequired
      />
    </FormDialog>
  );
}
