import { count, spelledOut } from "../../ui/words";

/** A script that waits for approval, whole. */
export function Script({ lines }: { lines: string[] }) {
  return (
    <figure className="script">
      <figcaption className="soft small">The whole script, {count(lines.length, "line")}</figcaption>
      <ol>
        {lines.map((line, index) => (
          <li key={index}>{spelledOut(line)}</li>
        ))}
      </ol>
    </figure>
  );
}
