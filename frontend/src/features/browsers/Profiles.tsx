import { useMutation } from "@tanstack/react-query";
import { Plus, Trash2, UserRound } from "lucide-react";
import { useState, type ComponentType } from "react";
import { browsers, type Browsers, type Profile } from "../../api";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { FileField } from "../../ui/FileField";
import { FormDialog } from "../../ui/FormDialog";
import { Item, Items } from "../../ui/Items";
import { Failure } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { CarrySignIns } from "./CarrySignIns";
import { aboutProfile, firstProfile, profileName } from "./words";

export interface ProfileDialogProps {
  profile: Profile;
  onClose: () => void;
}

// The first profile is always there, so it only loses its sign-ins.
const removing = ({ name }: Profile) => (name === firstProfile ? "Empty" : "Remove");

export function Profiles({ state }: { state: Browsers }) {
  const [adding, setAdding] = useState(false);
  const [open, setOpen] = useState<{ Dialog: ComponentType<ProfileDialogProps>; profile: Profile }>();
  const choose = useMutation({ mutationFn: (name: string) => browsers.Choose("own", name) });
  const finish = useMutation({ mutationFn: (name: string) => browsers.FinishSignIn(name) });

  return (
    <Section
      title="Errand’s own browser"
      about="It works without your Chrome. Each profile keeps its own sign-ins."
      actions={
        <Button icon={Plus} onPress={() => setAdding(true)}>
          Add a profile
        </Button>
      }
    >
      <Items>
        {state.profiles.map((profile) => {
          const name = profileName(profile.name);
          const used = state.browser === "own" && state.profile === profile.name;
          return (
            <Item
              key={profile.name}
              icon={UserRound}
              title={name}
              tag={used ? "In use" : undefined}
              about={aboutProfile(profile)}
            >
              {profile.state === "signing_in" ? (
                <Button look="primary" isPending={finish.isPending} onPress={() => finish.mutate(profile.name)}>
                  I have signed in
                </Button>
              ) : (
                <>
                  {!used && !state.fixed && (
                    <Button aria-label={`Use ${name}`} onPress={() => choose.mutate(profile.name)}>
                      Use
                    </Button>
                  )}
                  <Button aria-label={`Sign in with ${name}`} onPress={() => setOpen({ Dialog: SignIn, profile })}>
                    Sign in
                  </Button>
                  <Button
                    aria-label={`Bring sign-ins over to ${name}`}
                    onPress={() => setOpen({ Dialog: CarrySignIns, profile })}
                  >
                    Bring sign-ins over
                  </Button>
                  <Button
                    look="quiet"
                    icon={Trash2}
                    aria-label={`${removing(profile)} ${name}`}
                    onPress={() => setOpen({ Dialog: Remove, profile })}
                  />
                </>
              )}
            </Item>
          );
        })}
      </Items>
      <Failure error={finish.error ?? choose.error} inSettings />
      {adding && <Add onClose={() => setAdding(false)} />}
      {open && <open.Dialog profile={open.profile} onClose={() => setOpen(undefined)} />}
    </Section>
  );
}

function Add({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [folder, setFolder] = useState("");
  const add = useMutation({ mutationFn: () => browsers.AddProfile(name, folder.trim()), onSuccess: onClose });
  return (
    <FormDialog title="Add a profile" verb="Add" action={add} onClose={onClose}>
      <Field label="Name" placeholder="Work" value={name} onChange={setName} isRequired autoFocus />
      <FileField
        folder
        label="Existing folder (optional)"
        hint="Only for a browser data folder that you already have, and not the one of your everyday Chrome."
        value={folder}
        onChange={setFolder}
      />
    </FormDialog>
  );
}

function SignIn({ profile, onClose }: ProfileDialogProps) {
  const [address, setAddress] = useState("");
  const signIn = useMutation({ mutationFn: () => browsers.SignIn(profile.name, address.trim()), onSuccess: onClose });
  return (
    <FormDialog
      title={`Sign in with ${profileName(profile.name)}`}
      verb="Open the browser"
      action={signIn}
      onClose={onClose}
    >
      <p className="soft">
        An ordinary browser window opens, which Errand does not watch. Sign in there, then come back and choose “I have
        signed in”.
      </p>
      <Field label="Website (optional)" placeholder="example.com" value={address} onChange={setAddress} autoFocus />
    </FormDialog>
  );
}

function Remove({ profile, onClose }: ProfileDialogProps) {
  const remove = useMutation({ mutationFn: () => browsers.RemoveProfile(profile.name), onSuccess: onClose });
  return (
    <FormDialog
      title={`${removing(profile)} ${profileName(profile.name)}?`}
      verb={removing(profile)}
      destructive
      action={remove}
      onClose={onClose}
    >
      <p className="soft">
        {profile.folder
          ? `Errand forgets it. The folder ${profile.folder} stays as it is.`
          : "Its sign-ins will be gone for good. Your own Chrome is not affected."}
      </p>
    </FormDialog>
  );
}
