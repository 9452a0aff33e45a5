import { Anchor, Button, Drawer, Stack } from "@mantine/core";
import { History, RefreshCw } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import type { AgentCall } from "@/api/schema";
import { EventFacts } from "@/domain/EventFacts";
import { PoolLabel, RuleName } from "@/domain/pools";
import { useMe } from "@/domain/session";
import { DELIVERY, DeliveryStatus, describeRemovals, Outcome } from "@/domain/statuses";
import { ChoiceFilter, FilterBar, useFilters } from "@/ui/filters";
import { count, sentence } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Time } from "@/ui/text";
import { MeFrame } from "./MeFrame";
import { useMyCalls, useMyTokens } from "./queries";

const ACTIONS: Record<string, string> = {
  "memory.search": "Search",
  "memory.profile": "Profile",
  "document.add": "Capture",
  "memory.add": "Save a fact",
  "memory.forget": "Forget",
  "document.delete": "Delete",
};

/** Why a note was kept private, by the key that its audit event has for that. */
const KEPT_PRIVATE: Record<string, string> = {
  "keptPrivate.cannot_follow":
    "this repository is another team's, and the token is too old to follow it there. Connect the agent again",
  "keptPrivate.contested": "two of your other teams have pinned this repository",
  "keptPrivate.unconfirmed":
    "an owner of another of your teams has pinned this repository, and you have not confirmed that",
  "keptPrivate.follow": "the call named repositories of several teams",
};

const RECALLS = new Set(["memory.search", "memory.profile"]);

export function CallsPage() {
  const [filters] = useFilters("tokenId", "action");
  const calls = useMyCalls(filters);
  const tokens = useMyTokens().data ?? [];
  const [inspected, setInspected] = useState<AgentCall>();
  return (
    <MeFrame>
      <FilterBar>
        <ChoiceFilter
          name="tokenId"
          label="Agent"
          choices={[
            ["", "All my agents"],
            ...tokens.map(({ id, cli, machine }) => [id, `${cli} on ${machine}`] as const),
          ]}
        />
        <ChoiceFilter name="action" label="Call" choices={[["", "Any call"], ...Object.entries(ACTIONS)]} />
        <Button
          variant="default"
          ml="auto"
          leftSection={<RefreshCw size={15} />}
          loading={calls.isRefetching}
          onClick={() => void calls.refetch()}
        >
          Refresh
        </Button>
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="My recent calls"
          query={calls}
          rowKey={({ event }) => String(event.seq)}
          empty={
            <Empty icon={History} title={calls.hasNextPage ? "None among your latest events" : "No calls"}>
              If your agent has just run, it did not reach this gateway with a working token. Check its settings under
              My machines.
            </Empty>
          }
          columns={[
            {
              title: "Call",
              cell: (call) => (
                <>
                  <Anchor component="button" fw={500} aria-haspopup="dialog" onClick={() => setInspected(call)}>
                    {ACTIONS[call.event.action] ?? call.event.action}
                  </Anchor>
                  <Detail>
                    <Time value={call.event.time} />
                  </Detail>
                </>
              ),
            },
            {
              title: "Machine and CLI",
              cell: ({ event }) => (
                <>
                  <Label>{event.machine}</Label>
                  <Detail>
                    <Label>{event.cli}</Label>
                  </Detail>
                </>
              ),
            },
            { title: "Pool and rule", cell: (call) => <Where call={call} /> },
            { title: "What happened", kind: "prose", cell: (call) => <Result call={call} /> },
          ]}
        />
      </Panel>
      <Drawer
        opened={inspected !== undefined}
        onClose={() => setInspected(undefined)}
        title={inspected?.event.action}
        position="right"
        size="lg"
      >
        {inspected && <EventFacts event={inspected.event} />}
      </Drawer>
    </MeFrame>
  );
}

function Where({ call: { event } }: { call: AgentCall }) {
  const { teams } = useMe();
  const use = event.pools?.[0];
  if (!use) {
    return <Label />;
  }
  return (
    <>
      <PoolLabel pool={use.pool} shared={event.pools?.some(({ pool, shared }) => shared && pool === use.pool)} />
      {teams.length > 1 && (
        <Detail>
          In <Label>{event.team}</Label>
        </Detail>
      )}
      {use.rule !== undefined && (
        <Detail>
          <Label>{use.tag}</Label>, <RuleName rule={use.rule} />
        </Detail>
      )}
    </>
  );
}

function Result({ call: { event, removals, deliveries } }: { call: AgentCall }) {
  if (event.outcome !== "ok") {
    return (
      <>
        <Outcome outcome={event.outcome} /> <bdi>{event.details?.refusal}</bdi>
      </>
    );
  }
  const removed = describeRemovals(removals);
  const returned = event.returned?.length ?? 0;
  const refused = Object.keys(event.details ?? {}).flatMap((key) => key.match(/^refused\.(.+)/)?.[1] ?? []);
  const states = new Map(deliveries.map((delivery) => [delivery.state, delivery.reason]));
  return (
    <Stack gap={2}>
      {RECALLS.has(event.action) && (
        <div>
          {returned > 0
            ? `Recalled from ${count(returned, "document")}`
            : event.unattributedSides
              ? "Recalled facts"
              : "Found nothing"}
        </div>
      )}
      {[...states].map(([state, reason]) => (
        <div key={state}>
          <DeliveryStatus state={state} /> {reason ?? DELIVERY[state].meaning}
        </div>
      ))}
      {!RECALLS.has(event.action) && states.size === 0 && <div>{removed ? "Nothing was left to store" : "Done"}</div>}
      {Object.entries(KEPT_PRIVATE).map(
        ([key, why]) =>
          event.details?.[key] && (
            <div key={key}>
              Kept private: {why}.{" "}
              <Anchor component={Link} to="/me/repositories" underline="always">
                See your repositories
              </Anchor>
            </div>
          ),
      )}
      {states.size > 0 && event.pools?.some(({ pool }) => pool.startsWith("review:")) && (
        <Detail>Sent for review: no teammate recalls it before an owner approves it</Detail>
      )}
      {removed && <Detail>Taken out before storing: {removed}</Detail>}
      {refused.length > 0 && <Detail>Partly refused: {refused.map(sentence).join(", ")}</Detail>}
      {event.details?.retries && <Detail>A repeat of an earlier call, so it was stored once</Detail>}
      {event.details?.stale && <Detail>The store did not answer, so this came from the cache</Detail>}
      {event.details?.partial && <Detail>Part of the answer was left out</Detail>}
    </Stack>
  );
}
