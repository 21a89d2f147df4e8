import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** A list of things that the person keeps, or a line that says there are none. */
export function Items({ empty, children }: { empty?: string; children: ReactNode[] }) {
  if (children.length > 0) return <ul className="items divided">{children}</ul>;
  return empty && <p className="items no-items soft small">{empty}</p>;
}

interface Props {
  icon: LucideIcon;
  title: string;
  tag?: string;
  about?: string;
  /** Its buttons. */
  children?: ReactNode;
}

export function Item({ icon: Icon, title, tag, about, children }: Props) {
  return (
    <li className="item row">
      <Icon className="soft" />
      <div className="grow">
        <strong>{title}</strong>
        {tag && <span className="tag">{tag}</span>}
        {about && <p className="soft small">{about}</p>}
      </div>
      {children}
    </li>
  );
}
