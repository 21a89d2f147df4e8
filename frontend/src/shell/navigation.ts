import { createContext, useContext } from "react";

export type Section = "home" | "automations" | "history" | "settings";

export type Place =
  { screen: Section } | { screen: "home"; task: string } | { screen: "run" | "automation"; id: number };

export const Navigation = createContext<(place: Place) => void>(() => {});

export const useGo = () => useContext(Navigation);
