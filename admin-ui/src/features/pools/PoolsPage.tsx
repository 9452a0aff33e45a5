import { Database } from "lucide-react";
import type { Pool } from "@/api/schema";
import { useSubscriptions } from "@/domain/notes/queries";
import { useNaming } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { FilterBar, TextFilter, useFilters } from "@/ui/filters";
import { count, number, someOf } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable, Table } from "@/ui/Table";
import { Label, Time } from "@/ui/text";
import { Status } from "@/ui/tones";
import { PoolsFrame } from "./PoolsFrame";
import { usePools } from "./queries";

function pins({ projectPool, userPool, remotes, tags }: Pool) {
  return [
    projectPool && "Project pool",
    userPool && "User pool",
    remotes.length > 0 && count(remotes.length, "remote"),
    tags.length > 0 && count(tags.length, "tag"),
  ]
    .filter(Boolean)
    .join(", ");
}

export function PoolsPage() {
  const named = useNaming();
  const { team } = useTeam();
  const [{ q }] = useFilters("q");
  return (
    <PoolsFrame>
      <FilterBar>
        <TextFilter name="q" label="Pool name" />
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="Shared pools"
          query={usePools(team, q)}
          rowKey={({ pool }) => pool}
          empty={
            <Empty icon={Database} title={q ? "No pool matches" : "No shared pools yet"}>
              {!q && "One appears when an agent first writes under a repository's tag, or when an owner pins a tag."}
            </Empty>
          }
          columns={[
            {
              title: "Pool",
              cell: ({ pool, former }) => (
                <>
                  <PoolLabel team={team} pool={pool} />{" "}
                  {former && <Status title="No tag writes to it any more">Former</Status>}
                </>
              ),
            },
            { title: "Pins", cell: (pool) => <Label>{pins(pool)}</Label> },
            { title: "Documents", kind: "number", cell: (pool) => number(pool.documents) },
            {
              title: "Begun by",
              kind: "prose",
              cell: (pool) => someOf(pool.writers.slice(0, 2).map(named), pool.writerCount) || <Label />,
            },
            { title: "Store", cell: (pool) => <Label>{pool.store}</Label> },
            { title: "Last write", cell: (pool) => <Time value={pool.lastWriteAt} /> },
          ]}
        />
      </Panel>
      <Subscriptions team={team} />
    </PoolsFrame>
  );
}

function Subscriptions({ team }: { team: string }) {
  const subscriptions = useSubscriptions(team).data?.subscriptions ?? [];
  return (
    subscriptions.length > 0 && (
      <Panel
        flush
        title="Other teams' pools"
        description="These join every project recall of this team, and are read-only here."
      >
        <Table
          label="Subscriptions"
          rows={subscriptions}
          rowKey={({ name }) => name}
          empty={null}
          columns={[
            { title: "Pool", cell: ({ name }) => <Label>{name}</Label> },
            {
              title: "State",
              cell: ({ agreed, company, unwritten }) =>
                unwritten ? (
                  <Status tone="warning">Nothing has been written to a pool of that name</Status>
                ) : agreed ? (
                  <Status tone="good">{company ? "Company pool" : "Subscribed"}</Status>
                ) : (
                  <Status tone="warning">
                    Not recalled: it is not published, holds transcripts, or lies outside this team's local store
                  </Status>
                ),
            },
          ]}
        />
      </Panel>
    )
  );
}
