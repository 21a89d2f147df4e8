import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, children, actions }: Props) {
  return (
    <div className="empty">
      <span className="badge">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p className="soft">{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
