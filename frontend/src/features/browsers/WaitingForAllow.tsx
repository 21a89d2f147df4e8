import { Hand } from "lucide-react";
import { useBrowsers } from "../../api/queries";
import { Notice } from "../../ui/Notice";

/** Says why a run has not begun, while the person's Chrome is asking them. */
export function WaitingForAllow() {
  const mine = useBrowsers().data?.mine;
  if (mine?.state !== "waiting") return null;
  return (
    <Notice tone="accent" icon={Hand} title={`Go to ${mine.name} and choose Allow.`}>
      <p>It is asking whether to allow remote debugging. That request is Errand’s.</p>
    </Notice>
  );
}
