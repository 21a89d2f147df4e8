import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Failure } from "../../ui/ProblemNotice";

interface Props {
  title: string;
  about: string;
  changed: boolean;
  save: { mutate: () => void; isPending: boolean; isSuccess: boolean; error: unknown };
  actions?: ReactNode;
  children: ReactNode;
}

/** A card of settings that are saved together. */
export function Group({ title, about, changed, save, actions, children }: Props) {
  return (
    <Form className="card padded stack" onSubmit={() => save.mutate()}>
      <div>
        <h2>{title}</h2>
        <p className="soft small">{about}</p>
      </div>
      {children}
      <Failure error={save.error} inSettings />
      <div className="group-buttons row">
        {actions}
        <span className="grow row end soft small" role="status">
          {changed && "Not saved yet"}
          {!changed && save.isSuccess && (
            <>
              <CircleCheck className="good" /> Saved
            </>
          )}
        </span>
        <Button
          type="submit"
          look="primary"
          aria-label={`Save ${title.toLowerCase()} settings`}
          isDisabled={!changed}
          isPending={save.isPending}
        >
          Save
        </Button>
      </div>
    </Form>
  );
}
