import { CircleDot, MousePointerClick } from "lucide-react";
import { useState } from "react";
import { Input, TextField } from "react-aria-components";
import { runs } from "../../api";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Failure } from "../../ui/ProblemNotice";
import { useStart } from "../runs/useStart";

export function RecordCard() {
  const [address, setAddress] = useState("");
  const record = useStart(() => runs.StartRecording(address.trim()));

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
          <TextField className="grow" aria-label="Website to start at" value={address} onChange={setAddress}>
            <Input className="input" placeholder="Website to start at (optional)" spellCheck={false} />
          </TextField>
          <Button type="submit" look="tinted" icon={CircleDot} isPending={record.isPending}>
            Record
          </Button>
        </div>
      </Form>
      <Failure error={record.error} />
    </>
  );
}
