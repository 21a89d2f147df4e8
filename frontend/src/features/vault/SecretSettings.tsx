import { useMutation } from "@tanstack/react-query";
import { KeyRound, Plus, Timer } from "lucide-react";
import { useState } from "react";
import { vault, type Secret } from "../../api";
import { useSecrets } from "../../api/queries";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/FormDialog";
import { Item, Items } from "../../ui/Items";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { AddSecret } from "./AddSecret";
import { VaultSection } from "./VaultSection";

export function SecretSettings() {
  const [adding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState<Secret>();
  return (
    <>
      <Section
        title="Passwords and two-step codes"
        about="Errand types each one only on its own site. No model sees them, and they are never shown again."
        actions={
          <Button icon={Plus} onPress={() => setAdding(true)}>
            Add a secret
          </Button>
        }
      >
        <Loaded query={useSecrets()} inSettings>
          {(secrets) => (
            <Items empty="Nothing is kept yet. Errand offers to keep a password when you record signing in.">
              {secrets.map((secret) => (
                <Item
                  key={`${secret.name} ${secret.site}`}
                  icon={secret.totp ? Timer : KeyRound}
                  title={secret.site}
                  about={`${secret.label || (secret.totp ? "Two-step code" : "Password")} · named ${secret.name}`}
                >
                  <Button aria-label={`Forget ${secret.name} for ${secret.site}`} onPress={() => setDoomed(secret)}>
                    Forget
                  </Button>
                </Item>
              ))}
            </Items>
          )}
        </Loaded>
      </Section>
      <VaultSection />
      {adding && <AddSecret onClose={() => setAdding(false)} />}
      {doomed && <Forget secret={doomed} onClose={() => setDoomed(undefined)} />}
    </>
  );
}

function Forget({ secret: { name, site }, onClose }: { secret: Secret; onClose: () => void }) {
  const forget = useMutation({ mutationFn: () => vault.Forget(name, site), onSuccess: onClose });
  return (
    <FormDialog title="Forget this secret?" verb="Forget" destructive action={forget} onClose={onClose}>
      <p>
        “{name}” for {site}
      </p>
      <p className="soft">This cannot be undone. An automation that needs it will ask you for it.</p>
    </FormDialog>
  );
}
