import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { desktop } from "../api";
import { Button } from "./Button";
import { Field } from "./Field";
import { Failure } from "./ProblemNotice";

type Props = ComponentProps<typeof Field> & { onChange: (path: string) => void; folder?: boolean };

/** A file's or folder's path, typed or picked in the system's dialog. */
export function FileField({ folder, ...props }: Props) {
  const pick = useMutation({
    mutationFn: () => (folder ? desktop.PickFolder : desktop.PickFile)(props.label),
    onSuccess: (path) => {
      if (path) props.onChange(path);
    },
  });
  return (
    <>
      <Field
        {...props}
        beside={
          <Button isDisabled={pick.isPending} onPress={() => pick.mutate()}>
            {folder ? "Choose folder…" : "Choose file…"}
          </Button>
        }
      />
      <Failure error={pick.error} />
    </>
  );
}
