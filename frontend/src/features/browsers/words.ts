import type { Browsers, Profile } from "../../api";

export const firstProfile = "default";

export const profileName = (name: string) => (name === firstProfile ? "Main profile" : name);

export const ownName = (profile: string) =>
  profile === firstProfile ? "Errand’s own browser" : `Errand’s own: ${profile}`;

/** The browser that the next run uses, in as few words as the sidebar has room for. */
export function inUse({ browser, profile, in_use }: Browsers): string {
  return { mine: "My Chrome", own: ownName(profile), guest: "Guest browser" }[browser] ?? in_use;
}

const mineStates: Record<string, string> = {
  closed: "Not open",
  off: "Not set up yet",
  forbidden: "Not permitted here",
  waiting: "Waiting for Allow",
  connected: "Connected",
};

export const mineState = ({ mine }: Browsers) => mineStates[mine.state] ?? "Not connected";

const profileStates: Record<string, string> = {
  ready: "Open",
  busy: "A run is using it",
  signing_in: "Open for you to sign in",
  elsewhere: "Open in another program",
};

export const aboutProfile = ({ state, folder }: Profile) => [profileStates[state], folder].filter(Boolean).join(" · ");
