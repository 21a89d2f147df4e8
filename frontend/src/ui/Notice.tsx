import type { LucideIcon } from "lucide-react";
import type { ReactNode, Ref } from "react";

interface Props {
  tone: "plain" | "good" | "warn" | "accent";
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
  ref?: Ref<HTMLDivElement>;
}

/** A ref that scrolls to its element. In a small window, the answer to a click may land below its edge. */
export const reveal = (notice: HTMLElement | null) => notice?.scrollIntoView({ block: "nearest" });

export function Notice({ tone, icon: Icon, title, children, actions, ref }: Props) {
  return (
    <div ref={ref} className={`notice ${tone}`} role={tone === "warn" ? "alert" : "status"}>
      <Icon />
      <div className="grow">
        <p className="notice-title">{title}</p>
        {children}
        {actions && <div className="notice-actions row wrap">{actions}</div>}
      </div>
    </div>
  );
}
