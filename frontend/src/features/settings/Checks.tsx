import { useMutation } from "@tanstack/react-query";
import { settings, type Check } from "../../api";
import { Button } from "../../ui/Button";
import { Failure, ProblemNotice } from "../../ui/ProblemNotice";
import { Section } from "../../ui/Section";
import { statusOfStep } from "../runs/status";
import { StatusIcon } from "../runs/StatusIcon";

const names: Record<string, string> = { data: "Data folder", browser: "Browser", vault: "Vault", model: "Model" };

export function Checks() {
  const doctor = useMutation({ mutationFn: () => settings.Doctor() });
  return (
    <Section
      title="Is everything working?"
      about="Checks the data folder, the browser and the model, as they are saved."
      actions={
        <Button isPending={doctor.isPending} onPress={() => doctor.mutate()}>
          Check now
        </Button>
      }
    >
      <Failure error={doctor.error} inSettings />
      {doctor.data?.map((check) => (
        <CheckLine key={check.name} check={check} />
      ))}
    </Section>
  );
}

function CheckLine({ check }: { check: Check }) {
  const name = names[check.name] ?? check.name;
  if (check.problem) return <ProblemNotice heading={name} problem={check.problem} inSettings />;
  return (
    <div className="check" role="status">
      <StatusIcon status={statusOfStep({ status: check.status === "ok" ? "done" : check.status })} />
      <strong>{name}</strong> <span className="soft">{check.detail}</span>
    </div>
  );
}
