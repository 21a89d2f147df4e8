import type { ReactNode } from "react";
import { Form as AriaForm } from "react-aria-components";

interface Props {
  onSubmit: () => void;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, className = "stack", children }: Props) {
  return (
    <AriaForm
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation(); // React would pass a dialog's submit on to the form that opened it.
        onSubmit();
      }}
    >
      {children}
    </AriaForm>
  );
}
