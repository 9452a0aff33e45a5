import { Group, SimpleGrid, Text } from "@mantine/core";
import { CircleCheck, Send } from "lucide-react";
import type { ReactNode } from "react";
import type { DeadLetter, DeliveryState } from "@/api/schema";
import { useAllMembers } from "@/domain/directory";
import { DocumentLink } from "@/domain/documents";
import { teamPath } from "@/domain/paths";
import { Person } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { DELIVERY, DeliveryStatus } from "@/domain/statuses";
import { describeFailing } from "@/domain/upstreams";
import { Action } from "@/ui/Action";
import { ChoiceFilter, FilterBar, useFilters } from "@/ui/filters";
import { bytes, fromNow, number, sentence } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Stat } from "@/ui/Stat";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Time } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { discard, retry, useDeadLetters, useOutbox, useReceipts } from "./queries";

const STATES = Object.keys(DELIVERY) as DeliveryState[];

function OutboxFrame({ children }: { children: ReactNode }) {
  const { team } = useTeam();
  return (
    <Page
      title="Outbox"
      description={`Writes in ${team} are acknowledged at once, then delivered to their store in order.`}
      tabs={[
        { label: "Receipts", to: teamPath(team, "outbox") },
        { label: "Dead letters", to: teamPath(team, "outbox", "dead-letters") },
      ]}
    >
      <Loaded query={useOutbox(team)}>
        {({ queued, oldestQueuedAt, deadLetters, upstreams = [] }) => (
          <>
            <SimpleGrid cols={2}>
              <Stat
                label="Backlog"
                value={number(queued)}
                note={oldestQueuedAt ? `The oldest was queued ${fromNow(oldestQueuedAt)}` : "Nothing is waiting"}
              />
              <Stat
                label="Dead letters"
                value={number(deadLetters)}
                tone={deadLetters > 0 ? "bad" : undefined}
                note="Changes that failed for good"
              />
            </SimpleGrid>
            {queued > 0 &&
              upstreams
                .filter(({ failing }) => failing.length > 0)
                .map((upstream) => (
                  <Notice key={upstream.name} tone="warning">
                    {describeFailing(upstream)} Changes that wait for it are kept and tried again.
                  </Notice>
                ))}
          </>
        )}
      </Loaded>
      {children}
    </Page>
  );
}

export function ReceiptsPage() {
  const { team } = useTeam();
  const [filters] = useFilters("state");
  const state = STATES.find((known) => known === filters.state);
  return (
    <OutboxFrame>
      <FilterBar>
        <ChoiceFilter
          name="state"
          label="Delivery state"
          choices={[["", "Any state"], ...STATES.map((known) => [known, sentence(known)] as const)]}
        />
        {state && <Detail>{DELIVERY[state].meaning}.</Detail>}
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="Receipts"
          query={useReceipts(team, state)}
          rowKey={(receipt) => receipt.id}
          empty={<Empty icon={Send} title={state ? "No write is in that state" : "No writes in the last 7 days"} />}
          columns={[
            { title: "Accepted", cell: (receipt) => <Time value={receipt.acceptedAt} /> },
            {
              title: "Document",
              cell: ({ documentId }) => <DocumentLink team={team} id={documentId} />,
            },
            {
              title: "Written by",
              cell: (receipt) => (
                <>
                  <Person of={receipt} team={team} />
                  <Detail>
                    <Label>{`${receipt.cli} on ${receipt.machine}`}</Label>
                  </Detail>
                </>
              ),
            },
            {
              title: "Pool",
              cell: (receipt) => <PoolLabel team={team} pool={receipt.pool} shared={receipt.shared} brief />,
            },
            { title: "Size", kind: "number", cell: (receipt) => bytes(receipt.bytes) },
            { title: "Memories", kind: "number", cell: (receipt) => receipt.memories ?? <Label /> },
            {
              title: "State",
              kind: "prose",
              cell: (receipt) => (
                <>
                  <DeliveryStatus state={receipt.state} />
                  <Detail>{receipt.reason}</Detail>
                </>
              ),
            },
          ]}
        />
      </Panel>
    </OutboxFrame>
  );
}

export function DeadLettersPage() {
  const { team, manages } = useTeam();
  const names = new Map(useAllMembers(team).data?.map(({ id, name }) => [id, name]));
  return (
    <OutboxFrame>
      <Panel flush>
        <PagedTable
          label="Dead letters"
          query={useDeadLetters(team)}
          rowKey={(letter) => letter.id}
          empty={
            <Empty icon={CircleCheck} title="No dead letters">
              A change that the store refuses or never finishes waits here, and holds up nothing else.
            </Empty>
          }
          columns={[
            { title: "Queued", cell: (letter) => <Time value={letter.queuedAt} /> },
            { title: "Change", cell: (letter) => sentence(letter.operation) },
            {
              title: "Document",
              cell: ({ documentId: id }) => (id ? <DocumentLink team={team} id={id} /> : <Label />),
            },
            {
              title: "Member",
              cell: ({ memberId }) => <Person of={{ memberId, member: memberId && names.get(memberId) }} team={team} />,
            },
            { title: "Reason", kind: "prose", cell: (letter) => letter.reason },
            manages && {
              title: "Actions",
              kind: "actions",
              cell: (letter) => <LetterActions team={team} letter={letter} />,
            },
          ]}
        />
      </Panel>
    </OutboxFrame>
  );
}

function LetterActions({ team, letter }: { team: string; letter: DeadLetter }) {
  // A delete cannot be discarded: its text would stay in the store.
  const isDelete = ["remove", "forget"].includes(letter.operation);
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <Action
        label="Retry"
        title="Try this change again?"
        done="It is queued, and not yet delivered. If it fails again, it returns to this list."
        run={() => retry(team, letter.id)}
      >
        <Text size="sm">
          {letter.textKept || isDelete
            ? "It goes back into the outbox. Mend the cause first, or it will return here."
            : "Its text was not kept, so the store is only asked about it again."}
        </Text>
      </Action>
      {!isDelete && (
        <Action
          label="Discard"
          title="Discard this change?"
          destructive
          done="It is discarded."
          run={() => discard(team, letter.id)}
        >
          <Text size="sm">
            It will never reach the store, and the gateway's copy is deleted. This cannot be undone.
          </Text>
        </Action>
      )}
    </Group>
  );
}
