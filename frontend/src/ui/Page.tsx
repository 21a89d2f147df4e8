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
      <header className="page-header row">
        <div className="grow">
          <h1 className="two-lines" title={title}>
            {title}
          </h1>
          {about && <div className="page-about row wrap soft">{about}</div>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}
