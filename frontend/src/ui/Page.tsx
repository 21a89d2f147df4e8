import type { ReactNode } from "react";

interface Props {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, about, actions, narrow, children }: Props) {
  return (
    <div className={`page stack ${narrow ? "narrow" : ""}`}>
      <header className="page-header row wrap">
        <h1 className="two-lines grow" title={title}>
          {title}
        </h1>
        {actions}
        {about && <div className="page-about row wrap soft">{about}</div>}
      </header>
      {children}
    </div>
  );
}
