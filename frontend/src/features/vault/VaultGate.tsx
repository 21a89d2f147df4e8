import { useCallback, useState, type ReactNode } from "react";
import { ChoosePassphrase, Unlock } from "./PassphraseDialogs";
import { AskForPassphrase, type Need, type Reply } from "./useVault";

/** Lets anything inside it wait for the vault's passphrase, which it asks for in a dialog. */
export function VaultGate({ children }: { children: ReactNode }) {
  const [asked, setAsked] = useState<{ need: Need; resolve: (reply: Reply) => void }>();
  const ask = useCallback((need: Need) => new Promise<Reply>((resolve) => setAsked({ need, resolve })), []);

  function reply(given: Reply) {
    setAsked(undefined);
    asked?.resolve(given);
  }

  return (
    <AskForPassphrase value={ask}>
      {children}
      {asked?.need === "set up" && <ChoosePassphrase onReply={reply} />}
      {asked && asked.need !== "set up" && <Unlock forRun={asked.need === "unlock for a run"} onReply={reply} />}
    </AskForPassphrase>
  );
}
