import type { DeliveryState } from "@/api/schema";
import { sentence } from "@/ui/format";
import { Status, type Tone } from "@/ui/tones";

export const DELIVERY: Record<DeliveryState, { tone: Tone; meaning: string }> = {
  accepted: { tone: "info", meaning: "Safe in the outbox, and not yet in the store" },
  delivered: { tone: "info", meaning: "The store has it, and may still be working on it" },
  processed: { tone: "good", meaning: "Stored, and ready to be recalled" },
  empty: { tone: "warning", meaning: "Stored and searchable, but the store drew no memories from it" },
  failed: { tone: "bad", meaning: "It could not be delivered" },
  deleting: { tone: "neutral", meaning: "Hidden, and deleted from the store once no legal hold covers it" },
  deleted: { tone: "neutral", meaning: "Deleted" },
};

export function DeliveryStatus({ state }: { state: DeliveryState }) {
  return (
    <Status tone={DELIVERY[state].tone} title={DELIVERY[state].meaning}>
      {sentence(state)}
    </Status>
  );
}

export function Outcome({ outcome }: { outcome: string }) {
  return <Status tone={outcome === "ok" ? "good" : "bad"}>{outcome === "ok" ? "OK" : sentence(outcome)}</Status>;
}

/** What the guards took out of a write, such as "private span × 2". */
export function describeRemovals(removals: Record<string, number>) {
  return Object.entries(removals)
    .map(([reason, times]) => `${reason.replaceAll("_", " ")} × ${times}`)
    .join(", ");
}

export function TeamsFileMark() {
  return <Status title="Set in the teams file, so it can be changed only there">Teams file</Status>;
}
