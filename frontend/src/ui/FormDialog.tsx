import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Form";
import { Failure } from "./ProblemNotice";

interface Props {
  title: string;
  /** The words on the button that goes ahead. */
  verb: string;
  /** Leaves the keyboard on Cancel, so that a stray Enter destroys nothing. */
  destructive?: boolean;
  action: { mutate: () => void; isPending: boolean; error: unknown };
  /** A third way out, beside Cancel. */
  other?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that asks something, then does one thing and shows its failure in place. */
export function FormDialog({ title, verb, destructive, action, other, onClose, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => action.mutate()}>
        {children}
        <Failure error={action.error} inSettings />
        <div className="row end">
          {other && <div className="grow">{other}</div>}
          <Button autoFocus={destructive} onPress={onClose}>
            Cancel
          </Button>
          <Button type="submit" look={destructive ? "danger" : "primary"} isPending={action.isPending}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
