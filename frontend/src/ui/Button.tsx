import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";
import { Spinner } from "./Spinner";

interface Props extends Omit<ButtonProps, "className" | "children"> {
  look?: "plain" | "primary" | "tinted" | "quiet" | "danger";
  icon?: LucideIcon;
  /** Left out for an icon alone, which then needs an aria-label. */
  children?: ReactNode;
}

export function Button({ look = "plain", icon: Icon, children, ...props }: Props) {
  return (
    <AriaButton {...props} className={`button ${look} ${children ? "" : "icon-only"}`}>
      {props.isPending ? <Spinner /> : Icon && <Icon />}
      {children}
    </AriaButton>
  );
}
