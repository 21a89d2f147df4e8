import { MousePointerClick } from "lucide-react";
import { useState } from "react";
import type { Question } from "../../api";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { useArmed } from "../../ui/useArmed";
import { granted } from "./grants";

/** The empty choice is no. */
export type Choice = "" | "once" | "run" | "always";

interface Props {
  question: Question;
  busy: boolean;
  give: (choice: Choice, text?: string) => void;
}

export function Approve({ question, busy, give }: Props) {
  const held = !useArmed() || busy;
  return (
    <>
      <div className="row wrap">
        <Button look="primary" isDisabled={held} onPress={() => give("")}>
          No
        </Button>
        <Button isDisabled={held} onPress={() => give("once")}>
          Allow once
        </Button>
        {question.lasts && (
          <>
            <Button isDisabled={held} onPress={() => give("run")}>
              Allow for this run
            </Button>
            <Button isDisabled={held} onPress={() => give("always")}>
              {question.kind === "cloud" ? "Always for this provider" : "Always for this site"}
            </Button>
          </>
        )}
      </div>
      {question.lasts && (
        <p className="soft small">
          The last two let Errand {granted(question)} without asking. You can take “Always” back in Settings.
        </p>
      )}
    </>
  );
}

export function Reply({ question, busy, give }: Props) {
  const [text, setText] = useState("");
  const held = !useArmed() || busy;
  const secret = question.kind === "code";
  return (
    <Form onSubmit={() => give("once", text)}>
      <Field
        label={secret ? "Password or code" : "Your answer"}
        type={secret ? "password" : "text"}
        hint={
          secret ? "It is never shown, here or in History." : "The model reads this, so do not write a password here."
        }
        value={text}
        onChange={setText}
        isRequired
        autoFocus
        beside={
          <>
            <Button type="submit" look="primary" isDisabled={held}>
              Send
            </Button>
            <Button isDisabled={held} onPress={() => give("")}>
              Don’t answer
            </Button>
          </>
        }
      />
    </Form>
  );
}

export function Help({ busy, give }: Props) {
  const held = !useArmed() || busy;
  return (
    <>
      <div className="row wrap">
        <Button look="primary" icon={MousePointerClick} isDisabled={held} onPress={() => give("once")}>
          Take over
        </Button>
        <Button isDisabled={held} onPress={() => give("")}>
          Not now
        </Button>
      </div>
      <p className="soft small">
        Do this part in the browser, then give it back and Errand goes on. “Not now” stops the run.
      </p>
    </>
  );
}
