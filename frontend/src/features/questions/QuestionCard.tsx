import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import { useEffect, useId, useRef } from "react";
import { runs, type Question } from "../../api";
import { useQuestionPicture } from "../../api/queries";
import { Enlargeable } from "../../ui/Enlargeable";
import { Loaded } from "../../ui/Loaded";
import { Failure } from "../../ui/ProblemNotice";
import { Approve, Help, Reply, type Choice } from "./Answers";
import { Script } from "./Script";
import "./questions.css";

interface Props {
  runID: number;
  question: Question;
}

/** What a run is waiting to hear. Give each question its own key, so that nothing carries over from the last. */
export function QuestionCard({ runID, question }: Props) {
  const card = useRef<HTMLElement>(null);
  const heading = useId();
  const answer = useMutation({
    mutationFn: (given: { choice: Choice; text: string }) => runs.Answer(runID, question.id, given),
  });
  const Answers = { text: Reply, code: Reply, help: Help }[question.kind] ?? Approve;

  // The keyboard waits on the card, where Enter does nothing, unless the card has a field or a dialog is open.
  useEffect(() => {
    if (!document.activeElement?.closest(".question, [role=dialog]")) card.current?.focus();
  }, []);

  return (
    <section className="question card" ref={card} tabIndex={-1} aria-labelledby={heading}>
      <div className="question-body">
        <span className="badge">
          <Hand />
        </span>
        <div className="question-words grow" tabIndex={0}>
          <h2 id={heading}>{question.kind === "help" ? "Errand needs you" : question.text}</h2>
          {question.kind === "help" && <p>{question.text}</p>}
          <Facts question={question} />
          {question.kind === "script" && <Script lines={question.details} />}
        </div>
        {question.has_picture && <Picture runID={runID} question={question} />}
      </div>
      <div className="question-answers stack">
        <Answers
          question={question}
          busy={answer.isPending || answer.isSuccess}
          give={(choice, text = "") => answer.mutate({ choice, text })}
        />
        <Failure error={answer.error} />
      </div>
    </section>
  );
}

function Facts({ question: { kind, text, element, details, address } }: { question: Question }) {
  const facts = [
    { name: "Step", lines: text.includes(element) ? [] : [element] },
    { name: kind === "visit" ? "Address" : "Page", lines: [address] },
    { name: "Details", lines: kind === "script" ? [] : (details ?? []) }, // Go sends an empty list as null.
  ].filter(({ lines }) => lines.some(Boolean));
  return (
    facts.length > 0 && (
      <dl className="question-facts">
        {facts.map(({ name, lines }) => (
          <div key={name}>
            <dt className="soft">{name}</dt>
            {lines.map((line, index) => (
              <dd key={index}>{line}</dd>
            ))}
          </div>
        ))}
      </dl>
    )
  );
}

function Picture({ runID, question }: Props) {
  return (
    <div className="question-picture">
      <Loaded query={useQuestionPicture(runID, question.id)}>
        {(source) => <Enlargeable source={source} caption="The page that the question is about" />}
      </Loaded>
    </div>
  );
}
