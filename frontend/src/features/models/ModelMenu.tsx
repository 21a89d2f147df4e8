import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog, DialogTrigger, ListBox, ListBoxItem, Popover } from "react-aria-components";
import type { ModelChoice } from "../../api";
import { useModels } from "../../api/queries";
import { useGo } from "../../shell/navigation";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { abilities, whereItRuns } from "./words";
import "./models.css";

interface Props {
  choice: ModelChoice;
  onPick: (name: string) => void;
  inSettings?: boolean;
}

interface MenuProps extends Props {
  open: boolean;
  setOpen: (open: boolean) => void;
  children: ReactNode;
}

/** Lists a provider's models under a button. It asks only when opened, so a half-typed address gets no key. */
export function ModelMenu({ open, setOpen, children, onPick, ...props }: MenuProps) {
  return (
    <DialogTrigger isOpen={open} onOpenChange={setOpen}>
      {children}
      <Popover className="popover" placement={props.inSettings ? "bottom end" : "bottom start"}>
        <Dialog aria-label="Models" className="options">
          <Models
            {...props}
            onPick={(name) => {
              setOpen(false);
              onPick(name);
            }}
          />
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

function Models({ choice, onPick, inSettings }: Props) {
  const go = useGo();
  return (
    <Loaded query={useModels(choice)} inSettings={inSettings}>
      {(models) => (
        <>
          {models.length === 0 ? (
            <p className="no-models soft">
              There are no models at this address yet.
              {choice.provider === "ollama" && " Download one in Settings, under Model."}
            </p>
          ) : (
            <ListBox
              aria-label="Models"
              autoFocus
              shouldFocusOnHover
              escapeKeyBehavior="none"
              selectionMode="single"
              selectedKeys={[choice.name]}
              onSelectionChange={(keys) => onPick(String([...keys][0] ?? choice.name))}
            >
              {models.map((model) => (
                <ListBoxItem key={model.name} id={model.name} textValue={model.name} className="option model-option">
                  <Check className="tick accent" />
                  <span className="grow">
                    <span className="one-line">{model.name}</span>{" "}
                    <span className="soft small">
                      {whereItRuns(model)} · {abilities(model)}
                    </span>
                  </span>
                </ListBoxItem>
              ))}
            </ListBox>
          )}
          {!inSettings && (
            <div className="models-footer">
              <Button look="quiet" onPress={() => go({ screen: "settings" })}>
                Model settings…
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
