import { SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import type { Guards, Limits, Pattern, Pin, Policy } from "@/api/schema";
import { NativeSelect, NumberInput, TagsInput, TextInput } from "@/ui/fields";
import { Panel } from "@/ui/Panel";
import { useStores } from "./queries";
import { Rows } from "./Rows";
import type { SectionProps } from "./section";

export function PoolsSection({ policy, isEditable, change }: SectionProps) {
  const stores = useStores(isEditable).data?.stores ?? [];
  return (
    <Panel title="Pools">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextInput
          name="policy.projectPool"
          label="Project pool"
          description="One pool for every repository and path tag."
          placeholder="None: each repository has its own"
          value={policy.projectPool ?? ""}
          onChange={(event) => change({ projectPool: event.currentTarget.value.trim() || null })}
        />
        <TextInput
          name="policy.userPool"
          label="User pool"
          description="One pool for everybody's user tags."
          placeholder="None: each member's is private"
          value={policy.userPool ?? ""}
          onChange={(event) => change({ userPool: event.currentTarget.value.trim() || null })}
        />
        <NativeSelect
          name="policy.captures"
          label="Captures"
          description="Where transcripts go in a shared pool."
          data={[
            { value: "private", label: "Private: to the member's own side" },
            { value: "shared", label: "Shared: the whole team can read them" },
            { value: "none", label: "None: no transcript is kept, in any pool" },
          ]}
          value={policy.captures}
          onChange={(event) => change({ captures: event.currentTarget.value as Policy["captures"] })}
        />
        <NativeSelect
          name="policy.store"
          label="Store"
          description="For new pools. A pool keeps the store that it was made on."
          data={[...new Set([...stores, policy.store])]}
          value={policy.store}
          onChange={(event) => change({ store: event.currentTarget.value })}
        />
        <Switch
          label="Allow file uploads"
          description="The guards cannot look inside a file."
          checked={policy.fileUploads}
          onChange={(event) => change({ fileUploads: event.currentTarget.checked })}
        />
        <Switch
          label="Allow content that is only a URL"
          description="Supermemory fetches the page, which the guards never see."
          checked={policy.urlContent === "allow"}
          onChange={(event) => change({ urlContent: event.currentTarget.checked ? "allow" : "refuse" })}
        />
      </SimpleGrid>
    </Panel>
  );
}

export function PinsSection({ policy, isEditable, change }: SectionProps) {
  return (
    <Panel
      title="Pins"
      description="Send the tags of a git remote, or literal tags, to one shared pool. Pinning publishes nothing that is already stored."
    >
      <Rows
        noun="pin"
        rows={policy.pins}
        blank={{ pool: "", remotes: [], tags: [] }}
        isEditable={isEditable}
        onChange={(pins) => change({ pins })}
      >
        {(pin, edit, index) => (
          <>
            <TextInput
              flex="1 1 10rem"
              name={`policy.pins[${index}].pool`}
              label="Pool"
              value={pin.pool}
              onChange={(event) => edit({ pool: event.currentTarget.value })}
            />
            <TagsInput
              flex="3 1 20rem"
              miw={0}
              name={`policy.pins[${index}].remotes`}
              label="Git remotes"
              disabled={!isEditable}
              value={pin.remotes}
              onChange={(remotes) => edit({ remotes })}
            />
            <TagsInput
              flex="2 1 14rem"
              miw={0}
              name={`policy.pins[${index}].tags`}
              label="Tags"
              // Tags that differ only in letter case are different tags.
              isDuplicate={(tag, tags) => tags.includes(tag)}
              disabled={!isEditable}
              value={pin.tags}
              onChange={(tags) => edit({ tags })}
            />
            <NativeSelect
              flex="0 1 9rem"
              label="Notes"
              data={[
                { value: "", label: "As the team" },
                { value: "open", label: "Open" },
                { value: "review", label: "Review" },
              ]}
              value={pin.sharedWrites ?? ""}
              onChange={(event) =>
                edit({ sharedWrites: (event.currentTarget.value || undefined) as Pin["sharedWrites"] })
              }
            />
          </>
        )}
      </Rows>
    </Panel>
  );
}

const SWITCHES = [
  ["privateSpans", "Drop private spans", "Text between <private> tags is not stored."],
  ["injectedBlocks", "Drop injected blocks", "Memories that a plugin put into a prompt are not captured again."],
  ["dontRemember", "Obey “don't remember this”", "A turn that says so is not stored."],
  ["wrappers", "Defuse wrappers", "A recalled memory cannot close a plugin's context block."],
] as const;

export function GuardsSection({ policy: { guards }, isEditable, change }: SectionProps) {
  const edit = (part: Partial<Guards>) => change({ guards: { ...guards, ...part } });
  const patterns = (key: "patterns" | "skip", noun: string, heading: string) => (
    <Stack gap="xs">
      <Text size="sm" fw={500}>
        {heading}
      </Text>
      <Rows<Pattern>
        noun={noun}
        rows={guards[key]}
        blank={{ name: "", pattern: "" }}
        isEditable={isEditable}
        onChange={(rows) => edit({ [key]: rows })}
      >
        {(row, editRow, index) => (
          <>
            <TextInput
              flex="1 1 10rem"
              name={`policy.guards.${key}[${index}].name`}
              label="Name"
              value={row.name}
              onChange={(event) => editRow({ name: event.currentTarget.value })}
            />
            <TextInput
              flex="4 1 14rem"
              name={`policy.guards.${key}[${index}].pattern`}
              label="RE2 expression"
              value={row.pattern}
              onChange={(event) => editRow({ pattern: event.currentTarget.value })}
            />
          </>
        )}
      </Rows>
    </Stack>
  );
  return (
    <Panel title="Guards" description="What is taken out before anything is stored or sent upstream.">
      <Stack gap="lg">
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <NativeSelect
            label="Secrets"
            data={[
              { value: "redact", label: "Redact: store the rest" },
              { value: "refuse", label: "Refuse the whole write" },
              { value: "allow", label: "Allow: store them as they are" },
            ]}
            value={guards.secrets}
            onChange={(event) => edit({ secrets: event.currentTarget.value as Guards["secrets"] })}
          />
        </SimpleGrid>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {SWITCHES.map(([key, label, description]) => (
            <Switch
              key={key}
              label={label}
              description={description}
              checked={guards[key]}
              onChange={(event) => edit({ [key]: event.currentTarget.checked })}
            />
          ))}
        </SimpleGrid>
        {patterns("patterns", "secret pattern", "Your own kinds of secret")}
        {patterns("skip", "skip rule", "Turns that are not worth keeping")}
      </Stack>
    </Panel>
  );
}

const LIMITS: [keyof Limits, string, string][] = [
  ["recallPerMinute", "Recalls a minute", "For each member"],
  ["recallBurst", "Recalls in a burst", "For each member"],
  ["teamRecallPerMinute", "Team recalls a minute", "For all members together"],
  ["writeMegabytesPerDay", "Megabytes written a day", "Resets at 00:00 UTC"],
  ["backlog", "Backlog", "Changes that may wait in the outbox"],
];

export function LimitsSection({ policy: { limits }, change }: SectionProps) {
  return (
    <Panel title="Limits">
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }}>
        {LIMITS.map(([key, label, description]) => (
          <NumberInput
            name={`policy.limits.${key}`}
            key={key}
            label={label}
            description={description}
            hideControls
            allowDecimal={false}
            allowNegative={false}
            thousandSeparator=","
            value={limits[key] || ""}
            onChange={(value) => change({ limits: { ...limits, [key]: Number(value) } })}
          />
        ))}
      </SimpleGrid>
    </Panel>
  );
}
