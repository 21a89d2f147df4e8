import type { ReactNode } from "react";

interface Props {
  title: string;
  about: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A card with a heading, a line that explains it, and its own buttons. */
export function Section({ title, about, actions, children }: Props) {
  return (
    <section className="card padded stack" aria-label={title}>
      <div className="section-header row">
        <div className="grow">
          <h2>{title}</h2>
          <p className="soft small">{about}</p>
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}
