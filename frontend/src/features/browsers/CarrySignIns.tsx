import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleMinus } from "lucide-react";
import { useState } from "react";
import { browsers } from "../../api";
import { useBrowsers } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Item, Items } from "../../ui/Items";
import { listed } from "../../ui/words";
import { ConnectDialog } from "./Guide";
import type { ProfileDialogProps } from "./Profiles";
import { profileName } from "./words";

export function CarrySignIns({ profile, onClose }: ProfileDialogProps) {
  const connected = useBrowsers().data?.mine.state === "connected";
  const [sites, setSites] = useState("");
  const carry = useMutation({ mutationFn: () => browsers.CarrySignIns(profile.name, listed(sites)) });
  const title = `Bring sign-ins over to ${profileName(profile.name)}`;

  if (carry.data) {
    return (
      <Dialog title={title} onClose={onClose}>
        <Items>
          {carry.data.map(({ site, left_out }) => (
            <Item
              key={site}
              icon={left_out ? CircleMinus : CircleCheck}
              title={`${site} was ${left_out ? "left out" : "brought over"}`}
              about={left_out}
            />
          ))}
        </Items>
        <p className="soft small">If a site still asks who you are, use “Sign in” for it.</p>
        <div className="row end">
          <Button look="primary" autoFocus onPress={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  if (!connected) return <ConnectDialog onClose={onClose} />;
  return (
    <FormDialog title={title} verb="Bring over" action={carry} onClose={onClose}>
      <p className="soft">
        Errand asks your Chrome for the sign-ins of the sites that you name, and no others. It leaves out those where a
        copy could sign you out, such as Google.
      </p>
      <Field
        label="Sites"
        placeholder="example.com, shop.example"
        value={sites}
        onChange={setSites}
        isRequired
        autoFocus
      />
    </FormDialog>
  );
}
