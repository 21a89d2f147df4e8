import { Label, Radio, RadioGroup } from "react-aria-components";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  choices: { value: string; name: string; about: string }[];
}

/** A few exclusive choices side by side, each with a line that explains it. */
export function Choices({ label, value, onChange, choices }: Props) {
  return (
    <RadioGroup className="field" orientation="horizontal" value={value} onChange={onChange}>
      <Label className="field-label">{label}</Label>
      <div className="choices">
        {choices.map((choice) => (
          <Radio key={choice.value} value={choice.value} className="choice">
            <span className="grow">
              <strong>{choice.name}</strong> <span className="soft small">{choice.about}</span>
            </span>
          </Radio>
        ))}
      </div>
    </RadioGroup>
  );
}
