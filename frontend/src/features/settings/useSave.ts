import { useMutation } from "@tanstack/react-query";
import { settings, type Settings } from "../../api";
import { useVault } from "../vault/useVault";

/** Saves all the settings. A key among them needs the vault. */
export function useSave(draft: Settings, onSaved: (saved: Settings) => void) {
  const { withVault } = useVault();
  return useMutation({ mutationFn: () => withVault(() => settings.Save(draft)), onSuccess: onSaved });
}
