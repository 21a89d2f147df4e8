import { useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

/** A picture that fills the window when it is clicked. */
export function Enlargeable({ source, caption }: { source: string; caption: string }) {
  const [large, setLarge] = useState(false);
  return (
    <>
      <AriaButton className="enlarge" aria-label="Enlarge the picture" onPress={() => setLarge(true)}>
        <img src={source} alt={caption} />
      </AriaButton>
      {large && (
        <Dialog title={caption} wide onClose={() => setLarge(false)}>
          <img className="enlarged" src={source} alt={caption} />
          <div className="row end">
            <Button autoFocus onPress={() => setLarge(false)}>
              Close
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
