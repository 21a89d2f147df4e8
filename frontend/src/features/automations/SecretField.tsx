import { useState, type ComponentProps } from "react";
import type { Variable } from "../../api";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { AddSecret } from "../vault/AddSecret";

type Props = ComponentProps<typeof Field> & { variable: Variable };

/** A replay's password, which the vault may hold instead. A one-time code has no box: it would be stale by its step. */
export function SecretField({ variable, ...props }: Props) {
  const [keeping, setKeeping] = useState(false);
  const { label, site, supplied, one_time } = variable;
  const keep = !supplied && (
    <Button aria-label={`Keep ${label} in the vault`} onPress={() => setKeeping(true)}>
      {one_time ? "Set up…" : "Keep…"}
    </Button>
  );
  const where = site ? `Typed only at ${site}.` : undefined;

  return (
    <>
      {one_time ? (
        <div className="row">
          <div className="field grow">
            <span className="field-label">{label}</span>
            <span className="soft small">
              {supplied ? "Errand makes this code." : "Errand asks for it at its step, or can make it for you."}
            </span>
          </div>
          {keep}
        </div>
      ) : (
        <Field
          {...props}
          type="password"
          placeholder={supplied ? "Errand has this" : "For this run only"}
          hint={supplied ? "Leave it empty, or type another for this run." : where}
          beside={keep}
        />
      )}
      {keeping && <AddSecret variable={variable} typed={props.value} onClose={() => setKeeping(false)} />}
    </>
  );
}
