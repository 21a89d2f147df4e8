import { createContext, useContext } from "react";
import { vault } from "../../api";
import { Cancelled, problemOf } from "../../api/problem";

export type Need = "set up" | "unlock" | "unlock for a run";
export type Reply = "open" | "skipped" | "cancelled";

export const AskForPassphrase = createContext<(need: Need) => Promise<Reply>>(() => Promise.resolve("cancelled"));

const needs: Record<string, Need> = { vault_needs_passphrase: "set up", vault_locked: "unlock" };

/** Both functions throw Cancelled when the person closes the dialog. */
export function useVault() {
  const ask = useContext(AskForPassphrase);

  async function obtain(need: Need) {
    if ((await ask(need)) === "cancelled") throw new Cancelled();
  }

  return {
    /** Makes a call, setting the vault up or unlocking it on the way if the call needs that. */
    withVault: async <T>(call: () => Promise<T>): Promise<T> => {
      try {
        return await call();
      } catch (error) {
        const need = needs[problemOf(error).code];
        if (!need) throw error;
        await obtain(need);
        return call();
      }
    },
    /** Offers to unlock the vault before a run that it would serve. */
    offerUnlock: async (served: () => Promise<boolean>) => {
      if ((await vault.State()).problem?.code === "vault_locked" && (await served())) await obtain("unlock for a run");
    },
  };
}
