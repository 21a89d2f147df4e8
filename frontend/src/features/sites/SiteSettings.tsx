import { useMutation } from "@tanstack/react-query";
import { Ban, CircleCheck, ShieldCheck, X } from "lucide-react";
import { useState } from "react";
import { Input, TextField } from "react-aria-components";
import { sites, type Grant } from "../../api";
import { useSites } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { FormDialog } from "../../ui/FormDialog";
import { Item, Items } from "../../ui/Items";
import { Loaded } from "../../ui/Loaded";
import { Failure } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { day, listed } from "../../ui/words";
import { granted } from "../questions/grants";

export function SiteSettings() {
  return (
    <Loaded query={useSites()} inSettings>
      {({ allow, block, allow_instead, block_too, grants }) => (
        <>
          <Grants grants={grants} />
          <Section
            title="Blocked sites"
            about="Errand never opens these. A name such as example.com covers mail.example.com too."
          >
            <SiteList list="block" entries={block} />
            {block_too.length > 0 && (
              <p className="soft small">Errand was also started with {block_too.join(", ")} blocked.</p>
            )}
          </Section>
          <Section
            title="Allowed sites"
            about="Once there is a site on this list, Errand keeps away from every site that is not on it."
          >
            <SiteList list="allow" entries={allow} />
            {allow_instead.length > 0 && (
              <p className="soft small">
                Until you close it, Errand keeps to the list that it was started with instead:{" "}
                {allow_instead.join(", ")}.
              </p>
            )}
          </Section>
          <p className="soft small">A run that is already under way keeps the rules that it started with.</p>
        </>
      )}
    </Loaded>
  );
}

function Grants({ grants }: { grants: Grant[] }) {
  const revoke = useMutation({ mutationFn: ({ site, kind }: Grant) => sites.Revoke(site, kind) });
  return (
    <Section title="Always allowed" about="Where you answered “Always”, Errand no longer asks first.">
      <Items empty="Nothing yet. A task asks before it pays, sends, publishes or deletes.">
        {grants.map((grant) => (
          <Item
            key={`${grant.kind} ${grant.site}`}
            icon={ShieldCheck}
            title={grant.site}
            about={`${grant.text} · ${day(grant.granted_at)}`}
          >
            <Button aria-label={`Ask again before Errand may ${granted(grant)}`} onPress={() => revoke.mutate(grant)}>
              Ask again
            </Button>
          </Item>
        ))}
      </Items>
      <Failure error={revoke.error} inSettings />
    </Section>
  );
}

const lists = {
  allow: {
    verb: "Allow",
    icon: CircleCheck,
    empty: "The list is empty, so any site that is not blocked may be opened.",
  },
  block: { verb: "Block", icon: Ban, empty: "No site is blocked." },
};

function SiteList({ list, entries }: { list: keyof typeof lists; entries: string[] }) {
  const { verb, icon, empty } = lists[list];
  const [typed, setTyped] = useState("");
  const [leaving, setLeaving] = useState<string>();
  const add = useMutation({ mutationFn: () => sites.Add(list, listed(typed)), onSuccess: () => setTyped("") });
  const remove = useMutation({
    mutationFn: (site: string) => sites.Remove(list, site),
    onSuccess: () => setLeaving(undefined),
  });

  return (
    <>
      <Items empty={empty}>
        {entries.map((site) => (
          <Item key={site} icon={icon} title={site}>
            <Button look="quiet" icon={X} aria-label={`Remove ${site}`} onPress={() => setLeaving(site)} />
          </Item>
        ))}
      </Items>
      <Form className="row" onSubmit={() => add.mutate()}>
        <TextField className="grow" aria-label={`Site to ${list}`} value={typed} onChange={setTyped}>
          <Input className="input" placeholder="example.com" spellCheck={false} />
        </TextField>
        <Button type="submit" isDisabled={listed(typed).length === 0} isPending={add.isPending}>
          {verb}
        </Button>
      </Form>
      <Failure error={add.error} inSettings />
      {leaving && (
        <FormDialog
          title={`Take ${leaving} off the list?`}
          verb="Remove"
          destructive
          action={{ ...remove, mutate: () => remove.mutate(leaving) }}
          onClose={() => setLeaving(undefined)}
        >
          <p className="soft">
            {list === "block" && "It will no longer be blocked."}
            {list === "allow" &&
              (entries.length === 1
                ? "It is the last one. With the list empty, Errand may open any site that is not blocked."
                : "Errand will keep away from it.")}
          </p>
        </FormDialog>
      )}
    </>
  );
}
