import { Image, ImageOff } from "lucide-react";
import type { Run, Step } from "../../api";
import { usePicture } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Enlargeable } from "../../ui/Enlargeable";
import { Loaded } from "../../ui/Loaded";
import { isFinished } from "./status";

interface Props {
  run: Run;
  /** Left out for the latest picture. */
  step: Step | undefined;
  onLatest?: () => void;
}

export function PagePicture({ run, step, onLatest }: Props) {
  const id = step ? step.picture : run.picture;
  const caption = step ? `The page at step ${step.index + 1}` : "The latest picture";
  const coming = !isFinished(run) && (!step || step.status === "running");
  const address = (step ?? run.steps.findLast((s) => s.address))?.address;

  return (
    <figure className="picture card">
      <figcaption className="row small">
        <strong>{caption}</strong>
        <span className="grow one-line soft" title={address}>
          {address}
        </span>
        {onLatest && (
          <Button look="quiet" onPress={onLatest}>
            Show latest
          </Button>
        )}
      </figcaption>
      {id ? (
        <Stored id={id} caption={caption} />
      ) : (
        <div className="no-picture soft small">
          {coming ? <Image /> : <ImageOff />}
          {coming ? "The page will appear here." : "No picture: the step was too quick, or a secret was on the page."}
        </div>
      )}
      {step?.thought && <p className="thought small">Why: {step.thought}</p>}
    </figure>
  );
}

function Stored({ id, caption }: { id: number; caption: string }) {
  return (
    <Loaded query={usePicture(id)} frame="padded">
      {(source) => <Enlargeable source={source} caption={caption} />}
    </Loaded>
  );
}
