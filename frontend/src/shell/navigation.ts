import { createContext, useContext } from "react";

export type Section = "home" | "automations" | "history" | "settings";

export type Topic = "model" | "tasks" | "browsers" | "secrets" | "sites" | "checks";

export type Place =
  { screen: Section; topic?: Topic } | { screen: "home"; task: string } | { screen: "run" | "automation"; id: number };

export const Navigation = createContext<(place: Place) => void>(() => {});

export const useGo = () => useContext(Navigation);
