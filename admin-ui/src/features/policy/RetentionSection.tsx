import { SimpleGrid } from "@mantine/core";
import type { Policy } from "@/api/schema";
import { TextInput } from "@/ui/fields";
import { count } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Notice } from "@/ui/tones";
import { useExpiring } from "./queries";
import type { SectionProps } from "./section";

const KINDS = [
  ["transcripts", "Keep transcripts for", "Private and shared ones alike."],
  ["notes", "Keep notes for", "Standing notes never expire."],
] as const;

export function RetentionSection({ policy, change }: SectionProps) {
  return (
    <Panel
      title="Retention"
      description="A document is deleted for good this long after its last write, unless a legal hold covers it. Write a time such as 90d or 12h."
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {KINDS.map(([kind, label, description]) => (
          <TextInput
            key={kind}
            name={`policy.retention.${kind}`}
            label={label}
            description={description}
            placeholder="For ever"
            value={policy.retention[kind] ?? ""}
            onChange={(event) =>
              change({ retention: { ...policy.retention, [kind]: event.currentTarget.value.trim() || null } })
            }
          />
        ))}
      </SimpleGrid>
    </Panel>
  );
}

/** How much saving the policy would delete. */
export function Expiring({ team, policy }: { team: string; policy: Policy }) {
  const { data, isPending } = useExpiring(team, policy);
  if (isPending) {
    return <Notice>Counting what this retention would delete…</Notice>;
  }
  if (!data) {
    return null;
  }
  return data.transcripts + data.notes === 0 ? (
    <Notice>Nothing is old enough for this retention to delete yet.</Notice>
  ) : (
    <Notice tone="warning">
      Saving deletes {count(data.transcripts, "transcript")} and {count(data.notes, "note")} for good, members' private
      ones included. Any under a legal hold go once it is lifted.
    </Notice>
  );
}
