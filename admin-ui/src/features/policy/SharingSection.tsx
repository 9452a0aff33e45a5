import { SimpleGrid } from "@mantine/core";
import type { Policy } from "@/api/schema";
import { useSubscriptions } from "@/domain/notes/queries";
import { useTeam } from "@/domain/session";
import { MultiSelect, NativeSelect, TagsInput } from "@/ui/fields";
import { Panel } from "@/ui/Panel";
import type { SectionProps } from "./section";

export function SharingSection({ policy, isEditable, change }: SectionProps) {
  const onOffer = useSubscriptions(useTeam().team).data?.onOffer ?? [];
  const named = [
    policy.projectPool,
    policy.userPool,
    ...policy.pins.map(({ pool }) => pool),
    ...policy.publish,
  ].flatMap((name) => name || []);
  return (
    <Panel title="Sharing">
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <NativeSelect
          label="Members' notes"
          description="A pin can set this for its own pool."
          data={[
            { value: "open", label: "Open: shared at once" },
            { value: "review", label: "Review: an owner approves each" },
          ]}
          value={policy.sharedWrites}
          onChange={(event) => change({ sharedWrites: event.currentTarget.value as Policy["sharedWrites"] })}
        />
        <MultiSelect
          name="policy.publish"
          label="Publish"
          description="Any team may then subscribe to these pools."
          data={[...new Set(named)]}
          disabled={!isEditable}
          value={policy.publish}
          onChange={(publish) => change({ publish })}
        />
        <TagsInput
          name="policy.subscribe"
          label="Subscribe"
          description="Other teams' pools, each as team/pool."
          data={onOffer}
          disabled={!isEditable}
          value={policy.subscribe}
          onChange={(subscribe) => change({ subscribe })}
        />
      </SimpleGrid>
    </Panel>
  );
}
