// The only door to Go. Calls reject with an error that problemOf can read.
import type { app, llm, runner } from "../../wailsjs/go/models";

export * as automations from "../../wailsjs/go/app/Automations";
export * as browsers from "../../wailsjs/go/app/Browsers";
export * as desktop from "../../wailsjs/go/app/Desktop";
export * as models from "../../wailsjs/go/app/Models";
export * as runs from "../../wailsjs/go/app/Runs";
export * as settings from "../../wailsjs/go/app/Settings";
export * as sites from "../../wailsjs/go/app/Sites";
export * as tasks from "../../wailsjs/go/app/Tasks";
export * as vault from "../../wailsjs/go/app/Vault";

export type Automation = runner.Automation;
export type Browsers = runner.Browsers;
export type BrowserUse = runner.BrowserUse;
export type Carried = runner.Carried;
export type Check = runner.Check;
export type Grant = runner.Grant;
export type Model = llm.Info;
export type ModelChoice = runner.ModelChoice;
export type OpenTab = runner.OpenTab;
export type Problem = runner.Problem;
export type Profile = runner.Profile;
export type Pull = runner.Pull;
export type Question = runner.Question;
export type Run = runner.Run;
export type Secret = runner.Secret;
export type Settings = runner.Settings;
export type Step = runner.Step;
export type Suggestion = llm.Suggestion;
export type TaskOptions = app.TaskOptions;
export type Trial = runner.Trial;
export type TypedPassword = runner.TypedPassword;
export type Variable = runner.Variable;
export type VaultState = runner.VaultState;

type ChangeListener = (type: string, runID: number) => void;

declare global {
  interface Window {
    runtime: {
      EventsOn(name: "changed", listener: ChangeListener): () => void;
      EventsOn(name: "summoned", listener: (runID: number) => void): () => void;
      ClipboardSetText(text: string): Promise<boolean>;
    };
  }
}

/** Calls listener with the type of each of the runner's events, and its run's ID or 0. */
export function onChange(listener: ChangeListener): () => void {
  return window.runtime.EventsOn("changed", listener);
}

/** Calls listener with a run's ID when the person clicks its notification. */
export const onSummoned = (listener: (runID: number) => void) => window.runtime.EventsOn("summoned", listener);

export const copyText = (text: string) => window.runtime.ClipboardSetText(text);
