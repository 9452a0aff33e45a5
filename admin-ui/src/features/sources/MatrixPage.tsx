import { Laptop } from "lucide-react";
import { Link } from "react-router";
import type { Machine } from "@/api/schema";
import { auditPath } from "@/domain/paths";
import { Person } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { ChoiceFilter, FilterBar, TextFilter, useFilters } from "@/ui/filters";
import { bytes, count, daysAgo, number, startOfDay } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { Paged, Table } from "@/ui/Table";
import { Detail, Label, Muted } from "@/ui/text";
import classes from "./matrix.module.css";
import { useMachines } from "./queries";
import { SourcesFrame } from "./SourcesFrame";

const PERIODS = ["7", "30", "90"].map((days) => [days, `Last ${days} days`] as const);
const POOLS_IN_A_CELL = 4;

/** The actions that can store text. */
const WRITES = [
  "document.add",
  "document.upload",
  "document.update",
  "document.import",
  "document.copy",
  "memory.add",
  "memory.update",
  "note.edit",
  "note.restore",
  "note.supersede",
];

export function MatrixPage() {
  const { team } = useTeam();
  const [{ q, days }] = useFilters("q", "days");
  const since = daysAgo(Number(PERIODS.find(([value]) => value === days)?.[0] ?? 30));
  return (
    <SourcesFrame>
      <FilterBar>
        <TextFilter name="q" label="Member or machine" />
        <ChoiceFilter name="days" label="Period" choices={PERIODS} fallback="30" />
        <Detail>
          A number counts the pieces of text that were stored, and one call can store several or none. It leads to the
          calls that wrote to that pool.
        </Detail>
      </FilterBar>
      <Panel flush>
        <Paged query={useMachines(team, { q, since: startOfDay(since) ?? since })}>
          {(machines) => {
            const cells = machines.flatMap((machine) => machine.cells);
            const most = cells.reduce((high, { writes }) => Math.max(high, writes), 1);
            return (
              <Table
                label="Writes by machine and CLI"
                rows={machines}
                rowKey={({ memberId, machine }) => memberId + machine}
                empty={
                  <Empty icon={Laptop} title={q ? "No machine matches" : "No machines yet"}>
                    {!q && "A machine appears once a member connects an agent on it."}
                  </Empty>
                }
                columns={[
                  {
                    title: "Machine",
                    cell: ({ machine, member, memberId }) => (
                      <>
                        <Label to={auditPath({ team, member: memberId, machine })}>{machine}</Label>
                        <Detail>
                          <Person of={{ memberId, member }} />
                        </Detail>
                      </>
                    ),
                  },
                  ...[...new Set(cells.map(({ cli }) => cli))].sort().map((cli) => ({
                    title: cli,
                    cell: (machine: Machine) => <Writes machine={machine} cli={cli} since={since} most={most} />,
                  })),
                ]}
              />
            );
          }}
        </Paged>
      </Panel>
    </SourcesFrame>
  );
}

function Writes({ machine, cli, since, most }: { machine: Machine; cli: string; since: string; most: number }) {
  const { team } = useTeam();
  const cells = machine.cells.filter((cell) => cell.cli === cli).sort((one, other) => other.writes - one.writes);
  const events = {
    team,
    member: machine.memberId,
    machine: machine.machine,
    cli,
    since,
    action: WRITES.join(),
    outcome: "ok",
  };
  return (
    <>
      {cells.slice(0, POOLS_IN_A_CELL).map(({ pool, shared, writes, bytes: size }) =>
        pool === null ? (
          <Muted key="none">No writes</Muted>
        ) : (
          <Link
            key={[pool, shared].join()}
            to={auditPath({ ...events, pool })}
            className={classes.cell}
            style={{ "--heat": Math.sqrt(writes / most) } as React.CSSProperties}
            title={`${count(writes, "piece")}, ${bytes(size)}`}
          >
            <PoolLabel pool={pool} shared={shared} brief />
            <b>{number(writes)}</b>
          </Link>
        ),
      )}
      {cells.length > POOLS_IN_A_CELL && (
        <Detail>
          <Label to={auditPath(events)}>{count(cells.length - POOLS_IN_A_CELL, "more pool")}</Label>
        </Detail>
      )}
    </>
  );
}
