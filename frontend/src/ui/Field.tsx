import type { ReactNode } from "react";
import { FieldError, Input, Label, Text, TextArea, TextField, type TextFieldProps } from "react-aria-components";
import { reveal } from "./Notice";

interface Props extends Omit<TextFieldProps, "className" | "children"> {
  label: string;
  hint?: string;
  placeholder?: string;
  multiline?: boolean;
  /** A button to the right of the box. */
  beside?: ReactNode;
}

export function Field({ label, hint, placeholder, multiline, beside, ...props }: Props) {
  const Box = multiline ? TextArea : Input;
  return (
    <TextField autoComplete="off" {...props} className="field">
      <Label className="field-label">{label}</Label>
      <div className="row">
        <Box className="input" placeholder={placeholder} spellCheck={false} />
        {beside}
      </div>
      {hint && (
        <Text slot="description" className="soft small">
          {hint}
        </Text>
      )}
      <FieldError ref={reveal} className="field-error">
        {({ validationDetails, validationErrors }) =>
          validationDetails.valueMissing ? "Fill this in first." : validationErrors.join(" ")
        }
      </FieldError>
    </TextField>
  );
}
