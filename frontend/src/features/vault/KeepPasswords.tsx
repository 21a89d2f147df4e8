import { useMutation } from "@tanstack/react-query";
import { CircleCheck, KeyRound } from "lucide-react";
import { useState } from "react";
import { vault, type Run, type TypedPassword } from "../../api";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";
import { useArmed } from "../../ui/useArmed";
import { useVault } from "./useVault";

const named = (passwords: TypedPassword[]) =>
  passwords.map(({ label, name, site }) => `“${label || name}” for ${site}`).join(", ");

/** Offers to keep the passwords that the person typed during a run. */
export function KeepPasswords({ run }: { run: Run }) {
  const { withVault } = useVault();
  const [declined, setDeclined] = useState(false);
  const keep = useMutation({
    mutationFn: ({ passwords, replace }: { passwords: TypedPassword[]; replace: boolean }) => {
      const names = passwords.map(({ name }) => name);
      return withVault(() => vault.KeepPasswords(run.id, names, replace));
    },
  });
  const replace = Boolean(keep.data?.length);
  const passwords = keep.data ?? run.passwords ?? [];

  if (keep.data?.length === 0) {
    return <Notice tone="good" icon={CircleCheck} title="Kept in your vault. Errand will not ask for it again." />;
  }
  if (declined || passwords.length === 0) return null;
  return (
    <>
      <Offer
        key={String(replace)}
        passwords={passwords}
        replace={replace}
        busy={keep.isPending}
        onAnswer={(yes) => (yes ? keep.mutate({ passwords, replace }) : setDeclined(true))}
      />
      <Failure error={keep.error} />
    </>
  );
}

interface OfferProps {
  passwords: TypedPassword[];
  replace: boolean;
  busy: boolean;
  onAnswer: (yes: boolean) => void;
}

function Offer({ passwords, replace, busy, onAnswer }: OfferProps) {
  const armed = useArmed();
  return (
    <Notice
      tone="accent"
      icon={KeyRound}
      title={`${replace ? "Replace" : "Keep"} ${named(passwords)}?`}
      actions={
        <>
          <Button look="primary" isDisabled={!armed} isPending={busy} onPress={() => onAnswer(true)}>
            {replace ? "Replace it" : "Keep in the vault"}
          </Button>
          <Button isDisabled={!armed} onPress={() => onAnswer(false)}>
            {replace ? "Leave the old one" : "Not now"}
          </Button>
        </>
      }
    >
      <p>
        {replace
          ? "Your vault holds a different one, which would be lost."
          : "Errand can then type it for you, on that site only. It is stored encrypted on this computer."}
      </p>
    </Notice>
  );
}
