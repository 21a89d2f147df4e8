import { Spinner } from "../../ui/Spinner";
import type { Status } from "./status";

export function StatusIcon({ status: { icon: Icon, tone } }: { status: Status }) {
  return Icon ? <Icon className={tone} /> : <Spinner className={tone} />;
}
