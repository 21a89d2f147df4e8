// The only door to Go. Calls reject with an error that problemOf can read.
import type { llm, runner } from "../../wailsjs/go/models";

export * as automations from "../../wailsjs/go/app/Automations";
export * as desktop from "../../wailsjs/go/app/Desktop";
export * as runs from "../../wailsjs/go/app/Runs";
export * as settings from "../../wailsjs/go/app/Settings";

export type Automation = runner.Automation;
export type Check = runner.Check;
export type Model = llm.Info;
export type ModelChoice = runner.ModelChoice;
export type Problem = runner.Problem;
export type Question = runner.Question;
export type Run = runner.Run;
export type Settings = runner.Settings;
export type Step = runner.Step;
export type Variable = runner.Variable;

type ChangeListener = (type: string, runID: number) => void;

declare global {
  interface Window {
    runtime: { EventsOn(name: "changed", listener: ChangeListener): () => void };
  }
}

/** Calls listener with the type of each of the runner's events, and its run's ID or 0. */
export function onChange(listener: ChangeListener): () => void {
  return window.runtime.EventsOn("changed", listener);
}
