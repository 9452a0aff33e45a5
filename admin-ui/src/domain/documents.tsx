import { ShortId } from "@/ui/text";
import { Status } from "@/ui/tones";
import { documentPath } from "./paths";

export function DocumentState({ deleted, quarantined }: { deleted?: boolean; quarantined?: boolean }) {
  return deleted ? <Status>Deleted</Status> : quarantined && <Status tone="warning">Quarantined</Status>;
}

/** A document in a list. The audit's filter takes the start of an id, as it is shown here. */
export function DocumentLink({ team, id, deleted }: { team: string; id: string; deleted?: boolean }) {
  return (
    <>
      <ShortId id={id} to={documentPath(team, id)} /> <DocumentState deleted={deleted} />
    </>
  );
}
