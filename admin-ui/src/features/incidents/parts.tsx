import { Group, Progress } from "@mantine/core";
import type { ReactNode } from "react";
import type { ListedDocument } from "@/api/schema";
import { documentPath, teamPath } from "@/domain/paths";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { number } from "@/ui/format";
import { Page } from "@/ui/Page";
import { LongTable } from "@/ui/Table";
import { Detail, Label, ShortId, Time } from "@/ui/text";
import { Status } from "@/ui/tones";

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

export function Who({ name, at }: { name: string; at: string }) {
  return (
    <>
      <Label>{name}</Label>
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

export function DocumentState({ deleted, quarantined }: { deleted: boolean; quarantined: boolean }) {
  return deleted ? <Status>Deleted</Status> : quarantined && <Status tone="warning">Quarantined</Status>;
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
          cell: ({ id, deleted }) => (
            <>
              <ShortId id={id} to={documentPath(team, id)} /> <DocumentState deleted={deleted} quarantined={false} />
            </>
          ),
        },
        { title: "Pool", cell: ({ pool, shared }) => <PoolLabel pool={pool} shared={shared} /> },
        { title: "Written by", cell: ({ member, createdAt }) => <Who name={member} at={createdAt} /> },
      ]}
    />
  );
}
