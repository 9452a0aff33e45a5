import { Checkbox, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { InboxItem } from "@/api/schema";
import { WholeText } from "@/domain/memoryText";
import { DeleteMemory, SupersedeNote } from "@/domain/notes/actions";
import { EditNote } from "@/domain/notes/EditNote";
import { describeUse } from "@/domain/notes/outcomes";
import { TextDiff } from "@/domain/notes/TextDiff";
import { Person } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { Paged } from "@/ui/Table";
import { Time } from "@/ui/text";
import { Notice, Status } from "@/ui/tones";
import { Approve, Dismiss, Reject } from "./decisions";
import classes from "./inbox.module.css";
import { dismiss, useInbox } from "./queries";

const CHANGES = {
  new: "New note",
  edit: "Edit",
  supersede: "Supersedes a note",
  wrong: "Flagged as wrong",
  stale: "Flagged as stale",
};

/** With the version, so that a selection does not carry over to text that has changed. */
const keyOf = ({ flagId, documentId, memory }: InboxItem) => flagId ?? `${documentId}@${memory.version}`;

export function InboxPage() {
  const { team, manages } = useTeam();
  return (
    <Page
      title="Inbox"
      description={`Notes that wait for review in ${team}, and those that somebody has flagged. Oldest first.`}
    >
      <Panel flush>
        {manages ? <Items key={team} team={team} /> : <Empty title="Only owners and admins work through the inbox" />}
      </Panel>
    </Page>
  );
}

function Items({ team }: { team: string }) {
  const [keys, setKeys] = useState<string[]>([]);
  return (
    <Paged query={useInbox(team)}>
      {(items) => {
        const selected = items.filter((item) => keys.includes(keyOf(item)));
        const bulk = { team, items: selected, isBulk: true };
        return items.length === 0 ? (
          <Empty title="Nothing waits for you">
            Flags come here, and members' notes in any pool that the policy puts under review.
          </Empty>
        ) : (
          <>
            <Group className={classes.bar} gap="xs" role="group" aria-label="Selection">
              <Checkbox
                mr="auto"
                label={selected.length > 0 ? `${selected.length} selected` : "Select all"}
                checked={selected.length === items.length}
                indeterminate={selected.length > 0 && selected.length < items.length}
                onChange={() => setKeys(selected.length > 0 ? [] : items.map(keyOf))}
              />
              <Approve {...bulk} />
              <Reject {...bulk} />
              <Dismiss {...bulk} />
            </Group>
            <ul className={classes.items} aria-label="Inbox">
              {items.map((item) => (
                <li key={keyOf(item)}>
                  <Checkbox
                    mt={3}
                    aria-label={`Select: ${CHANGES[item.change]}, by ${item.member}`}
                    checked={selected.includes(item)}
                    onChange={({ currentTarget: { checked } }) =>
                      setKeys(checked ? [...keys, keyOf(item)] : keys.filter((key) => key !== keyOf(item)))
                    }
                  />
                  <Item team={team} item={item} />
                </li>
              ))}
            </ul>
          </>
        );
      }}
    </Paged>
  );
}

function Item({ team, item }: { team: string; item: InboxItem }) {
  const { role } = useTeam();
  const { memory, target } = item;
  const row = { team, items: [item] };
  const mayChange = item.type === "flag" && role === "owner";
  return (
    <Stack gap={8} flex={1} miw={0}>
      <Group gap="6px 14px">
        <Status tone={item.type === "flag" ? "warning" : "info"}>{CHANGES[item.change]}</Status>
        <Text span size="sm" fw={500}>
          <Person of={item} />
        </Text>
        <PoolLabel team={team} pool={item.pool} />
        <Text span size="xs" c="dimmed">
          <Time value={item.createdAt} />
        </Text>
        <Group gap={6} ml="auto">
          <Approve {...row} />
          <Reject {...row} />
          {mayChange && memory.canEdit && (
            <EditNote team={team} id={memory.id} afterwards={() => dismiss(team, item)} />
          )}
          {mayChange && memory.canEdit && <SupersedeNote team={team} memory={memory} />}
          {mayChange && <DeleteMemory team={team} id={memory.id} />}
          <Dismiss {...row} />
        </Group>
      </Group>
      {item.reason && (
        <Text size="sm" style={{ overflowWrap: "anywhere" }}>
          “<bdi>{item.reason}</bdi>”
        </Text>
      )}
      {item.refusal && (
        <Notice tone="warning">
          This was approved, but the store refused it, so nothing was shared: {item.refusal}
        </Notice>
      )}
      {item.outdated && (
        <Notice tone="warning">
          The note that this would change has changed or gone since, so this can only be rejected.
        </Notice>
      )}
      {target?.standing && !item.outdated && (
        <Notice tone="warning">
          {item.change === "edit"
            ? "This edits a standing note. Once approved, the new text is given at the start of every session."
            : "This supersedes a standing note. The new one will not stand until an owner makes it."}
        </Notice>
      )}
      {target?.text && memory.text && !item.outdated ? (
        <TextDiff before={target.text} after={memory.text} />
      ) : (
        <WholeText text={memory.text} />
      )}
      {item.type === "flag" && (
        <Text size="xs" c="dimmed">
          Written by <Person of={memory.firstWrite ?? {}} />. {describeUse(memory)}.
        </Text>
      )}
    </Stack>
  );
}
