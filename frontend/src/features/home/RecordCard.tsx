import { CircleDot, MousePointerClick } from "lucide-react";
import { useState } from "react";
import { Input, TextField } from "react-aria-components";
import { runs } from "../../api";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Failure } from "../../ui/ProblemNotice";
import { BrowserButton } from "../browsers/BrowserMenu";
import { useHandOver } from "../browsers/useHandOver";
import { useStart } from "../runs/useStart";

export function RecordCard() {
  const [address, setAddress] = useState("");
  const handOver = useHandOver();
  const record = useStart(() => runs.StartRecording(handOver.chip ? "" : address.trim(), handOver.use));

  return (
    <>
      <Form className="way card" onSubmit={() => record.mutate()}>
        <h2 className="row">
          <MousePointerClick className="accent" /> Show me instead
        </h2>
        <p className="soft small">
          Do the job once in the browser, and Errand repeats it from then on. No model is needed.
        </p>
        <div className="row">
          {handOver.chip ?? (
            <TextField className="grow" aria-label="Website to start at" value={address} onChange={setAddress}>
              <Input className="input" placeholder="Website to start at (optional)" spellCheck={false} />
            </TextField>
          )}
          <Button type="submit" look="tinted" icon={CircleDot} isPending={record.isPending}>
            Record
          </Button>
        </div>
        <div className="tools row">
          <BrowserButton />
          {handOver.button}
        </div>
      </Form>
      <Failure error={record.error} />
    </>
  );
}
