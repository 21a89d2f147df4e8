import { useMutation } from "@tanstack/react-query";
import { Globe, ShieldAlert } from "lucide-react";
import { sites } from "../../api";
import { useSites } from "../../api/queries";
import { Button } from "../../ui/Button";
import { Item, Items } from "../../ui/Items";
import { Notice } from "../../ui/Notice";
import { Failure } from "../../ui/ProblemNotice";
import { useArmed } from "../../ui/useArmed";

/** Offers to allow the sites that the allow list kept a run from, each by itself, since a page chose them. */
export function Unlisted({ names }: { names: string[] }) {
  const armed = useArmed();
  const lists = useSites().data;
  const allow = useMutation({ mutationFn: (site: string) => sites.Add("allow", [site]) });
  // Adding to a list that is not in force would do nothing now, and shut out every other site later.
  const inForce = lists && lists.allow.length > 0 && lists.allow_instead.length === 0;

  return (
    <Notice tone="plain" icon={ShieldAlert} title="Errand kept away from sites that are not on your allowed list.">
      <p>Allow one only if you know it, then run this again.</p>
      <div className="unlisted">
        <Items>
          {names.map((site) => {
            const allowed = lists?.allow.includes(site);
            return (
              <Item key={site} icon={Globe} title={site} tag={allowed ? "Allowed" : undefined}>
                {inForce && (
                  <Button
                    aria-label={`Allow ${site}`}
                    isDisabled={!armed || allowed}
                    onPress={() => allow.mutate(site)}
                  >
                    Allow
                  </Button>
                )}
              </Item>
            );
          })}
        </Items>
      </div>
      <Failure error={allow.error} />
    </Notice>
  );
}
