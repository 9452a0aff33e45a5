import { Group, Progress } from "@mantine/core";
import type { ReactNode } from "react";
import type { ListedDocument } from "@/api/schema";
import { DocumentLink } from "@/domain/documents";
import { teamPath } from "@/domain/paths";
import { Person } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { number } from "@/ui/format";
import { Page } from "@/ui/Page";
import { LongTable } from "@/ui/Table";
import { Detail, Time } from "@/ui/text";

export function IncidentsFrame({ actions, children }: { actions?: ReactNode; children: ReactNode }) {
  const { team } = useTeam();
  const tab = (label: string, page: string) => ({ label, to: teamPath(team, "incidents", page) });
  return (
    <Page
      title="Incidents"
      description={`Find a bad memory in ${team}, see who wrote and received it, then hide or destroy it.`}
      actions={actions}
      tabs={[
        { label: "Trace", to: teamPath(team, "incidents") },
        tab("Quarantines", "quarantines"),
        tab("Purges", "purges"),
        tab("Sweeps", "sweeps"),
        tab("Private looks", "looks"),
      ]}
    >
      {children}
    </Page>
  );
}

export function Who({ name, id, at }: { name: string; id?: string; at: string }) {
  const { team } = useTeam();
  return (
    <>
      {" "}
      <Person of={{ memberId: id, member: name }} team={team} />
      <Detail>
        <Time value={at} />
      </Detail>
    </>
  );
}

export function Meter({
  label,
  done,
  total,
  isRunning,
}: {
  label: string;
  done: number;
  total: number;
  isRunning: boolean;
}) {
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress
        flex={1}
        miw={90}
        maw={360}
        value={total === 0 ? (isRunning ? 0 : 100) : (100 * done) / total}
        color={done < total ? "brand.5" : "teal"}
        animated={isRunning}
        aria-label={label}
      />
      <span>
        {number(done)} of {number(total)}
      </span>
    </Group>
  );
}

export function DocumentList({
  label,
  documents,
  empty,
}: {
  label: string;
  documents: ListedDocument[];
  empty?: ReactNode;
}) {
  const { team } = useTeam();
  return (
    <LongTable
      label={label}
      rows={documents}
      rowKey={({ id }) => id}
      empty={empty}
      columns={[
        {
          title: "Document",
          cell: ({ id, deleted }) => <DocumentLink team={team} id={id} deleted={deleted} />,
        },
        { title: "Pool", cell: ({ pool, shared }) => <PoolLabel team={team} pool={pool} shared={shared} /> },
        {
          title: "Written by",
          cell: ({ memberId, member, createdAt }) => <Who id={memberId} name={member} at={createdAt} />,
        },
      ]}
    />
  );
}
