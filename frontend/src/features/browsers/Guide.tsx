import { useMutation } from "@tanstack/react-query";
import { Check, CircleCheck, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { browsers, copyText, type Browsers } from "../../api";
import { useBrowsers } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { Spinner } from "../../ui/Spinner";

/** Leads the person through connecting their Chrome, and ticks each step as Errand notices it. */
export function Guide({ mine }: Pick<Browsers, "mine">) {
  const copy = useMutation({ mutationFn: () => copyText(mine.address) });
  // How a connection failed is in mine.problem, whoever asked for it.
  const connect = useMutation({ mutationFn: () => browsers.Connect() });
  const disconnect = useMutation({ mutationFn: () => browsers.Disconnect() });
  const chrome = mine.name;
  const at = { closed: 1, off: 2 }[mine.state] ?? 3;

  if (mine.state === "forbidden" && mine.problem) return <ProblemNotice problem={mine.problem} inSettings />;
  if (mine.state === "connected") {
    return (
      <>
        <Notice
          tone="good"
          icon={CircleCheck}
          title={`Errand is connected to your ${chrome}.`}
          actions={<Button onPress={() => disconnect.mutate()}>Disconnect</Button>}
        >
          <p>
            It works in tabs of its own. Until it disconnects, {chrome} shows a bar about “automated test software”.
          </p>
        </Notice>
        <Failure error={disconnect.error} inSettings />
      </>
    );
  }

  return (
    <>
      <ol className="guide stack">
        <GuideStep number={1} at={at} title={`Open ${chrome}`}>
          <p className="soft small">Open it as you usually do. Errand will notice.</p>
        </GuideStep>
        <GuideStep number={2} at={at} title="Turn on its switch" open={at <= 2}>
          <p className="soft small">
            Paste this into its address bar, press Enter, and tick “Allow remote debugging for this browser instance”.
            You do this only once.
          </p>
          <div className="row">
            <code className="grow">{mine.address}</code>
            <Button icon={copy.data ? Check : Copy} onPress={() => copy.mutate()}>
              {copy.data ? "Copied" : "Copy"}
            </Button>
          </div>
        </GuideStep>
        <GuideStep number={3} at={at} title="Connect, and choose Allow">
          <p className="soft small">
            {chrome} asks whether to allow remote debugging, without naming Errand. It asks again each time either of
            them is restarted.
          </p>
          {mine.state === "waiting" ? (
            <div className="row" role="status">
              <Spinner className="accent" />
              <strong className="grow">Go to {chrome} and choose Allow.</strong>
              <Button onPress={() => disconnect.mutate()}>Stop waiting</Button>
            </div>
          ) : (
            <div>
              <Button
                look="primary"
                onPress={() => {
                  disconnect.reset();
                  connect.mutate();
                }}
              >
                Connect
              </Button>
            </div>
          )}
        </GuideStep>
      </ol>
      {at === 3 && mine.state !== "waiting" && mine.problem ? (
        <ProblemNotice problem={mine.problem} inSettings />
      ) : (
        <Failure error={copy.error ?? (disconnect.isIdle ? connect.error : disconnect.error)} inSettings />
      )}
    </>
  );
}

interface StepProps {
  number: number;
  /** The number of the step that is next. */
  at: number;
  title: string;
  open?: boolean;
  children: ReactNode;
}

function GuideStep({ number, at, title, open = number === at, children }: StepProps) {
  return (
    <li aria-current={number === at ? "step" : undefined}>
      <span className={number < at ? "guide-mark done" : "guide-mark"}>
        {number < at ? <Check role="img" aria-label="Done" /> : number}
      </span>
      <div className="grow stack">
        <strong>{title}</strong>
        {open && children}
      </div>
    </li>
  );
}

export function ConnectDialog({ onClose }: { onClose: () => void }) {
  const query = useBrowsers({ watch: true });
  const connected = query.data?.mine.state === "connected";
  return (
    <Dialog title="Connect your Chrome" onClose={onClose}>
      <Loaded query={query} inSettings>
        {({ mine }) => <Guide mine={mine} />}
      </Loaded>
      <div className="row end">
        <Button look={connected ? "primary" : "plain"} onPress={onClose}>
          {connected ? "Done" : "Later"}
        </Button>
      </div>
    </Dialog>
  );
}
