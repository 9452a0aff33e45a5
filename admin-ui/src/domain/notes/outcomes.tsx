import { notifications } from "@mantine/notifications";
import type { Memory, Written } from "@/api/schema";
import { count } from "@/ui/format";
import { Status } from "@/ui/tones";
import { describeRemovals } from "@/domain/statuses";

export const isInReview = (memory: Memory) => memory.pool.startsWith("review:");

/** Says what really became of a write, which may have been sent for review or cut by the guards. */
export function announce({ stored, visibility, removals }: Written, done: string) {
  const removed = describeRemovals(removals);
  const outcome = !stored
    ? "Nothing was saved."
    : visibility === "review"
      ? "Sent to the team's owners for review."
      : done;
  notifications.show({
    color: removed || !stored ? "yellow" : "teal",
    message: removed ? `${outcome} Taken out: ${removed}.` : outcome,
  });
}

export function NoteMarks({ memory }: { memory: Memory }) {
  return (
    <>
      {memory.kind === "transcript" && <Status>Transcript</Status>}
      {memory.standing && (
        <Status tone="info" title="Given at the start of every session">
          Standing
        </Status>
      )}
      {memory.supersededBy ? (
        <Status title="Kept, and no longer recalled">Superseded</Status>
      ) : (
        memory.flags > 0 && <Status tone="warning">{count(memory.flags, "flag")}</Status>
      )}
      {isInReview(memory) &&
        (memory.rejected ? <Status tone="bad">Rejected</Status> : <Status tone="warning">In review</Status>)}
    </>
  );
}

const USE_WINDOW = 30 * 86_400_000;

export const describeUse = ({ recalls, recallers, createdAt }: Pick<Memory, "recalls" | "recallers" | "createdAt">) =>
  recalls === 0
    ? Date.now() - Date.parse(createdAt) < USE_WINDOW
      ? "Not recalled yet"
      : "Not recalled in 30 days"
    : `Recalled ${count(recalls, "time")} by ${count(recallers, "person", "people")}`;
