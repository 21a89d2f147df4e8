import { useMutation } from "@tanstack/react-query";
import { Check, ChevronDown, ChevronsUpDown, Globe } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button as AriaButton, Menu, MenuItem, MenuSection, MenuTrigger, Popover } from "react-aria-components";
import { browsers, type Browsers } from "../../api";
import { useBrowsers } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Failure } from "../../ui/ProblemNotice";
import { ConnectDialog } from "./Guide";
import { inUse, mineState, ownName } from "./words";
import "./browsers.css";

interface Option {
  browser: string;
  profile: string;
  name: string;
  about: string;
}

const keyOf = ({ browser, profile }: Pick<Option, "browser" | "profile">) =>
  browser === "own" ? `own ${profile}` : browser;

const optionsOf = (state: Browsers): Option[] => [
  { browser: "mine", profile: "", name: "My Chrome", about: `With your sign-ins. ${mineState(state)}.` },
  ...state.profiles.map(({ name }) => ({
    browser: "own",
    profile: name,
    name: ownName(name),
    about: "Keeps sign-ins of its own.",
  })),
  { browser: "guest", profile: "", name: "Guest browser", about: "Signed out, and keeps nothing." },
];

/** Shows the browser in use on a button, and changes it. There is one choice for the whole window. */
function BrowserMenu({ children }: { children: (name: string, state?: Browsers) => ReactNode }) {
  const go = useGo();
  const { data: state, error } = useBrowsers();
  const [guiding, setGuiding] = useState(false);
  const choose = useMutation({
    mutationFn: ({ browser, profile }: Option) => browsers.Choose(browser, profile),
    onSuccess: (_, { browser }) => setGuiding(browser === "mine" && state?.mine.state !== "connected"),
  });

  return (
    <>
      <MenuTrigger>
        {children(state ? inUse(state) : error ? "Browser unknown" : "Browser", state)}
        <Popover className="popover">
          <Menu className="options">
            {state && (
              <MenuSection aria-label="Browsers" selectionMode="single" selectedKeys={[keyOf(state)]}>
                {optionsOf(state).map((option) => (
                  <MenuItem
                    key={keyOf(option)}
                    id={keyOf(option)}
                    textValue={option.name}
                    className="option browser-option"
                    isDisabled={state.fixed}
                    onAction={() => choose.mutate(option)}
                  >
                    <Check className="tick accent" />
                    <span className="grow">
                      <span className="one-line">{option.name}</span> <span className="soft small">{option.about}</span>
                    </span>
                  </MenuItem>
                ))}
              </MenuSection>
            )}
            <MenuItem
              className="option browser-settings soft"
              onAction={() => go({ screen: "settings", topic: "browsers" })}
            >
              Browser settings…
            </MenuItem>
          </Menu>
        </Popover>
      </MenuTrigger>
      {guiding && <ConnectDialog onClose={() => setGuiding(false)} />}
      {choose.error && (
        <Dialog title="The browser was not changed" onClose={choose.reset}>
          <Failure error={choose.error} inSettings />
          <Button autoFocus onPress={choose.reset}>
            Close
          </Button>
        </Dialog>
      )}
    </>
  );
}

export function BrowserButton() {
  return (
    <BrowserMenu>
      {(name) => (
        <Button look="quiet" icon={Globe} aria-label={`Browser: ${name}`}>
          <span className="one-line">{name}</span>
          <ChevronDown />
        </Button>
      )}
    </BrowserMenu>
  );
}

/** The browser as a line of a form. */
export function BrowserField() {
  return (
    <div className="tools row">
      <span className="field-label">Runs in</span>
      <BrowserButton />
    </div>
  );
}

export function SidebarBrowser() {
  return (
    <BrowserMenu>
      {(name, state) => (
        <AriaButton className="sidebar-link sidebar-browser row">
          <span className="grow">
            <span className="sidebar-status soft">Working in</span> <span className="two-lines">{name}</span>{" "}
            {state?.browser === "mine" && <span className="sidebar-status soft">{mineState(state)}</span>}
          </span>
          <ChevronsUpDown className="soft" />
        </AriaButton>
      )}
    </BrowserMenu>
  );
}
