import { useId } from "react";
import { Switch as AriaSwitch } from "react-aria-components";

interface Props {
  label: string;
  about: string;
  isSelected: boolean;
  onChange: (on: boolean) => void;
}

/** Something that is on or off, with a line that explains it. */
export function Switch({ label, about, ...props }: Props) {
  const id = useId();
  return (
    <AriaSwitch {...props} className="switch row" aria-labelledby={`${id}name`} aria-describedby={`${id}about`}>
      <span className="grow">
        <strong id={`${id}name`}>{label}</strong>{" "}
        <span id={`${id}about`} className="soft small">
          {about}
        </span>
      </span>
    </AriaSwitch>
  );
}
