import { Anchor, Button, Drawer, Menu } from "@mantine/core";
import { Download, RefreshCw, SearchX, ShieldCheck } from "lucide-react";
import { useState } from "react";
import type { AuditEvent } from "@/api/schema";
import { EventFacts } from "@/domain/EventFacts";
import { Person } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useMe } from "@/domain/session";
import { Outcome } from "@/domain/statuses";
import { withFilters } from "@/ui/filters";
import { count, SHORT_ID } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Muted, Time } from "@/ui/text";
import { Notice, Status } from "@/ui/tones";
import { EventFilters, useEventFilters } from "./EventFilters";
import { useEvents, useVerification } from "./queries";

export function AuditPage() {
  const me = useMe();
  const filters = useEventFilters();
  const events = useEvents(filters);
  const { verification, checked } = useVerification();
  const [inspected, setInspected] = useState<AuditEvent>();
  return (
    <Page
      title="Audit"
      description="Every read, write, refusal and change. Events hold ids and names, never text or queries."
      actions={
        <>
          <Button
            variant="default"
            leftSection={<RefreshCw size={15} />}
            loading={events.isRefetching}
            onClick={() => void events.refetch()}
          >
            Refresh
          </Button>
          <Menu position="bottom-end" shadow="md">
            <Menu.Target>
              <Button variant="default" leftSection={<Download size={15} />}>
                Export
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item
                component="a"
                download
                disabled={events.isError}
                href={events.isError ? undefined : withFilters("/api/audit/events.csv", filters)}
              >
                These events, as CSV
              </Menu.Item>
              {me.seesAll && (
                <Menu.Item component="a" download href="/api/audit/export">
                  The whole signed log, as JSON Lines
                </Menu.Item>
              )}
            </Menu.Dropdown>
          </Menu>
          {me.seesAll && (
            <Button
              leftSection={<ShieldCheck size={15} />}
              loading={verification.isPending}
              onClick={() => verification.mutate()}
            >
              Verify chain
            </Button>
          )}
        </>
      }
    >
      {verification.isPending && <Notice>Verifying the chain: {count(checked, "event")} checked so far.</Notice>}
      {verification.isError && <Notice tone="bad">The chain was not checked. {verification.error.message}</Notice>}
      {verification.data?.verified === true && (
        <Notice tone="good">The chain is intact: {count(checked, "event")} verified.</Notice>
      )}
      {verification.data?.verified === false && (
        <Notice tone="bad">The chain does not verify. {verification.data.message}</Notice>
      )}
      <EventFilters events={events.data ?? []} />
      <Panel flush>
        <PagedTable
          label="Events"
          query={events}
          rowKey={(event) => String(event.seq)}
          empty={
            <Empty icon={SearchX} title="No events match">
              A filter matches a whole value in any letter case, or the first {SHORT_ID} characters of an id exactly.
            </Empty>
          }
          columns={[
            { title: "Time", cell: (event) => <Time value={event.time} exact /> },
            {
              title: "Action",
              cell: (event) => (
                <Anchor component="button" fw={500} aria-haspopup="dialog" onClick={() => setInspected(event)}>
                  {event.action}
                </Anchor>
              ),
            },
            { title: "Outcome", cell: (event) => <Outcome outcome={event.outcome} /> },
            {
              title: "Member and team",
              cell: (event) => (
                <>
                  <Person of={event} />
                  <Detail>{event.team}</Detail>
                </>
              ),
            },
            {
              title: "Machine and CLI",
              cell: (event) => (
                <>
                  <Label>{event.machine}</Label> {event.sourceMismatch && <Status tone="warning">Mismatch</Status>}
                  <Detail>{event.cli && <Label>{event.cli}</Label>}</Detail>
                </>
              ),
            },
            {
              title: "Pool",
              cell: ({ pools, team }) =>
                pools?.[0] ? (
                  <PoolLabel team={team} pool={pools[0].pool} shared={pools[0].shared} brief />
                ) : (
                  <Muted>–</Muted>
                ),
            },
          ]}
        />
      </Panel>
      <Drawer
        opened={inspected !== undefined}
        onClose={() => setInspected(undefined)}
        title={inspected?.action}
        position="right"
        size="lg"
      >
        {inspected && <EventFacts event={inspected} />}
      </Drawer>
    </Page>
  );
}
