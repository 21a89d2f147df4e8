import { useMutation } from "@tanstack/react-query";
import { Paperclip, X } from "lucide-react";
import { tasks } from "../../api";
import { Button } from "../../ui/Button";
import { fileName } from "../../ui/words";
import "./tasks.css";

interface Props {
  files: string[];
  onChange: (files: string[]) => void;
}

/** Adds files from the system's dialog. */
export const useAttach = ({ files, onChange }: Props) =>
  useMutation({
    mutationFn: () => tasks.PickFiles(),
    onSuccess: (picked) => onChange([...new Set([...files, ...picked])]),
  });

export function AttachButton({ attach }: { attach: ReturnType<typeof useAttach> }) {
  return (
    <span className="attach" title="Attach files">
      <Button
        look="quiet"
        icon={Paperclip}
        aria-label="Attach files"
        isPending={attach.isPending}
        onPress={() => attach.mutate()}
      />
    </span>
  );
}

export function Attachments({ files, onChange }: Props) {
  if (files.length === 0) return null;
  return (
    <div className="attachments">
      <ul className="row wrap" aria-label="Attached files">
        {files.map((path) => (
          <li key={path} className="handed-over row" title={path}>
            <Paperclip />
            <span className="one-line">{fileName(path)}</span>
            <Button
              look="quiet"
              icon={X}
              aria-label={`Remove ${fileName(path)}`}
              onPress={() => onChange(files.filter((other) => other !== path))}
            />
          </li>
        ))}
      </ul>
      <p className="soft small">The model may read what you attach, and upload it to a site.</p>
    </div>
  );
}
