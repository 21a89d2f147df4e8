import { AppWindow, X } from "lucide-react";
import { useState } from "react";
import { ListBox, ListBoxItem } from "react-aria-components";
import type { OpenTab } from "../../api";
import { useBrowsers, useMyTabs } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Loaded } from "../../ui/Loaded";

/** Lets the person hand one of their Chrome's tabs to the next run. */
export function useHandOver() {
  const state = useBrowsers().data;
  const [picked, setPicked] = useState<OpenTab>();
  const [picking, setPicking] = useState(false);
  const mine = state?.browser === "mine";
  const tab = mine ? picked : undefined;

  const button = mine && state.mine.state === "connected" && !tab && (
    <>
      <Button look="quiet" icon={AppWindow} onPress={() => setPicking(true)}>
        Work on this page…
      </Button>
      {picking && (
        <TabPicker
          onClose={(choice) => {
            setPicking(false);
            setPicked(choice);
          }}
        />
      )}
    </>
  );
  const chip = tab && (
    <div className="handed-over row" title={tab.address}>
      <AppWindow />
      <span className="grow one-line">Your tab: {tab.title || tab.address}</span>
      <Button look="quiet" icon={X} aria-label="Do not use this tab" onPress={() => setPicked(undefined)} />
    </div>
  );
  return { use: tab ? { browser: "mine", tab: tab.id } : {}, button, chip };
}

function TabPicker({ onClose }: { onClose: (tab?: OpenTab) => void }) {
  return (
    <Dialog title="Which page should Errand work on?" onClose={() => onClose()}>
      <p className="soft">Errand may read and use the tab that you choose, for one run. It leaves the others alone.</p>
      <Loaded query={useMyTabs()} inSettings>
        {(tabs) =>
          tabs.length === 0 ? (
            <p className="items no-items soft small">No web page is open in your Chrome.</p>
          ) : (
            <ListBox aria-label="Your tabs" className="items options my-tabs" autoFocus shouldFocusOnHover>
              {tabs.map((tab) => (
                <ListBoxItem
                  key={tab.id}
                  textValue={tab.title}
                  className="option browser-option"
                  onAction={() => onClose(tab)}
                >
                  <span className="grow">
                    <span className="one-line">{tab.title || "Untitled"}</span>{" "}
                    <span className="one-line soft small">{tab.address}</span>
                  </span>
                </ListBoxItem>
              ))}
            </ListBox>
          )
        }
      </Loaded>
      <div className="row end">
        <Button onPress={() => onClose()}>Cancel</Button>
      </div>
    </Dialog>
  );
}
