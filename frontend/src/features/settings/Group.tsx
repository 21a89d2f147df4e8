import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { settings, type Settings } from "../../api";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Failure } from "../../ui/ProblemNotice";
import { useVault } from "../vault/useVault";

interface Props {
  title: string;
  about: string;
  /** All the settings, with this group's changes. */
  draft: Settings;
  changed: boolean;
  onSaved: (saved: Settings) => void;
  actions?: ReactNode;
  children: ReactNode;
}

/** A card of settings that are saved together. */
export function Group({ title, about, draft, changed, onSaved, actions, children }: Props) {
  const { withVault } = useVault();
  const save = useMutation({ mutationFn: () => withVault(() => settings.Save(draft)), onSuccess: onSaved });
  return (
    <Form className="card padded stack" onSubmit={() => save.mutate()}>
      <div>
        <h2>{title}</h2>
        <p className="soft small">{about}</p>
      </div>
      {children}
      <Failure error={save.error} inSettings />
      <div className="row">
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
