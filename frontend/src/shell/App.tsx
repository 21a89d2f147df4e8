import { useCallback, useEffect, useRef, useState } from "react";
import { onSummoned } from "../api";
import { useLatestRuns, useReady } from "../api/queries";
import { AutomationScreen } from "../features/automations/AutomationScreen";
import { AutomationsScreen } from "../features/automations/AutomationsScreen";
import { HistoryScreen } from "../features/history/HistoryScreen";
import { HomeScreen } from "../features/home/HomeScreen";
import { WaitingBar } from "../features/questions/WaitingBar";
import { RunScreen } from "../features/runs/RunScreen";
import { SettingsScreen } from "../features/settings/SettingsScreen";
import { emptyDraft } from "../features/tasks/draft";
import { VaultGate } from "../features/vault/VaultGate";
import { Page } from "../ui/Page";
import { Failure } from "../ui/ProblemNotice";
import { Boundary } from "./Boundary";
import { Navigation, type Place } from "./navigation";
import { Sidebar } from "./Sidebar";
import "./shell.css";

export function App() {
  const ready = useReady();
  if (ready.error) {
    return (
      <Page title="Errand could not start" narrow>
        <Failure error={ready.error} />
      </Page>
    );
  }
  return ready.data && <Shell />;
}

function Shell() {
  const [place, setPlace] = useState<Place>({ screen: "home" });
  // Held here so that a visit to Settings does not lose a half-written task.
  const [draft, setDraft] = useState(emptyDraft);
  const go = useCallback((next: Place) => {
    if ("task" in next) setDraft({ ...emptyDraft, task: next.task });
    setPlace(next);
  }, []);
  const main = useRef<HTMLElement>(null);
  const placeKey = "id" in place ? `${place.screen} ${place.id}` : place.screen;

  const asking = useLatestRuns().data?.find((run) => run.question && !(place.screen === "run" && place.id === run.id));

  useEffect(() => onSummoned((id) => go({ screen: "run", id })), [go]);

  // The button that led here may be gone, and the keyboard must carry on from the new screen.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [placeKey]);

  return (
    <Navigation value={go}>
      <VaultGate>
        <div className="shell">
          <Sidebar place={place} />
          <div className="screen">
            <main key={placeKey} ref={main} tabIndex={-1}>
              <Boundary>
                {place.screen === "home" && <HomeScreen draft={draft} onDraftChange={setDraft} />}
                {place.screen === "automations" && <AutomationsScreen />}
                {place.screen === "automation" && <AutomationScreen id={place.id} />}
                {place.screen === "history" && <HistoryScreen />}
                {place.screen === "run" && <RunScreen id={place.id} />}
                {place.screen === "settings" && <SettingsScreen topic={place.topic} />}
              </Boundary>
            </main>
            {asking && <WaitingBar run={asking} />}
          </div>
        </div>
      </VaultGate>
    </Navigation>
  );
}
