import { History, House, Settings, Zap, type LucideIcon } from "lucide-react";
import { useEffect } from "react";
import { Button } from "react-aria-components";
import icon from "../../../build/appicon.svg";
import { useLatestRuns } from "../api/queries";
import { SidebarBrowser } from "../features/browsers/BrowserMenu";
import { isFinished, statusOf } from "../features/runs/status";
import { StatusIcon } from "../features/runs/StatusIcon";
import { useGo, type Place, type Section } from "./navigation";

const sections: { screen: Section; label: string; Icon: LucideIcon }[] = [
  { screen: "home", label: "Home", Icon: House },
  { screen: "automations", label: "Automations", Icon: Zap },
  { screen: "history", label: "History", Icon: History },
  { screen: "settings", label: "Settings", Icon: Settings },
];

export function Sidebar({ place }: { place: Place }) {
  const go = useGo();
  const active = (useLatestRuns().data ?? []).filter((run) => !isFinished(run)).reverse();
  const shownRun = active.find((run) => place.screen === "run" && place.id === run.id);
  const section = { run: "history", automation: "automations" }[place.screen as string] ?? place.screen;

  useEffect(() => {
    function jump(event: KeyboardEvent) {
      const target = sections[Number(event.key) - 1];
      if (target && (event.ctrlKey || event.metaKey) && !event.altKey) go({ screen: target.screen });
    }
    window.addEventListener("keydown", jump, true);
    return () => window.removeEventListener("keydown", jump, true);
  }, [go]);

  return (
    <nav className="sidebar" aria-label="Sections">
      <div className="brand row">
        <img src={icon} alt="" />
        Errand
      </div>
      {sections.map(({ screen, label, Icon }) => (
        <Button
          key={screen}
          className="sidebar-link row"
          aria-current={screen === section && !shownRun ? "page" : undefined}
          onPress={() => go({ screen })}
        >
          <Icon />
          {label}
        </Button>
      ))}
      {active.length > 0 && <h2 className="soft">In progress</h2>}
      {active.map((run) => (
        <Button
          key={run.id}
          className="sidebar-link row"
          aria-current={run === shownRun ? "page" : undefined}
          onPress={() => go({ screen: "run", id: run.id })}
        >
          <StatusIcon status={statusOf(run)} />
          <span className="grow">
            <span className="one-line">{run.title}</span>
            <span className="sidebar-status soft">{statusOf(run).label}</span>
          </span>
        </Button>
      ))}
      <SidebarBrowser />
    </nav>
  );
}
