import { Text } from "@mantine/core";
import { ShieldCheck } from "lucide-react";
import { useParams } from "react-router";
import type { Quarantine } from "@/api/schema";
import { DocumentLink } from "@/domain/documents";
import { auditPath, teamPath } from "@/domain/paths";
import { useMe, useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { count, moment } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Facts, Label, Muted, ShortId } from "@/ui/text";
import { Status } from "@/ui/tones";
import { DocumentList, IncidentsFrame, Who } from "./parts";
import { StartPurge } from "./purges";
import { liftQuarantine, useQuarantine, useQuarantines } from "./queries";

export function QuarantinesPage() {
  const { team, manages } = useTeam();
  return (
    <IncidentsFrame>
      <Panel flush>
        <PagedTable
          label="Quarantines"
          query={useQuarantines(team)}
          rowKey={({ id }) => id}
          empty={
            <Empty icon={ShieldCheck} title="Nothing has been quarantined">
              A quarantine hides a document, or all that a token wrote, until you restore it. Start one from a trace, or
              from a token under Sources.
            </Empty>
          }
          columns={[
            {
              title: "Reason",
              cell: ({ id, reason }) => <Label to={teamPath(team, "incidents", "quarantines", id)}>{reason}</Label>,
            },
            { title: "Covers", cell: (quarantine) => <Covers quarantine={quarantine} /> },
            {
              title: "Imposed by",
              cell: (quarantine) => <Who name={quarantine.createdBy} at={quarantine.createdAt} />,
            },
            { title: "State", cell: (quarantine) => <State quarantine={quarantine} /> },
            manages && {
              title: "Actions",
              kind: "actions",
              cell: (quarantine) => isInForce(quarantine) && <Restore quarantine={quarantine} />,
            },
          ]}
        />
      </Panel>
    </IncidentsFrame>
  );
}

export function QuarantinePage() {
  const { team, manages } = useTeam();
  const { id = "" } = useParams();
  const query = useQuarantine(id);
  const ids = query.data?.documentIds ?? [];
  return (
    <Page
      title="Quarantine"
      badges={query.data && <State quarantine={query.data} />}
      parent={{ label: "Quarantines", to: teamPath(team, "incidents", "quarantines") }}
      actions={
        manages &&
        query.data &&
        isInForce(query.data) && (
          <>
            <Restore quarantine={query.data} look="secondary" />
            {ids.length > 0 && <StartPurge target={{ quarantineId: id }} documents={query.data.documents ?? []} />}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(quarantine) => (
          <>
            <Panel>
              <Facts
                of={{
                  Reason: quarantine.reason,
                  Covers: <Covers quarantine={quarantine} />,
                  "Written since": quarantine.since && moment(quarantine.since),
                  "Written before": quarantine.until && moment(quarantine.until),
                  Imposed: `${moment(quarantine.createdAt)}, by ${quarantine.createdBy}`,
                  Restored: quarantine.liftedAt && `${moment(quarantine.liftedAt)}, by ${quarantine.liftedBy ?? ""}`,
                }}
              />
            </Panel>
            <Panel flush title={count(ids.length, "document")}>
              <DocumentList
                label="Documents"
                documents={quarantine.documents ?? []}
                empty={<Empty title="It hides no document now" />}
              />
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}

const isInForce = ({ liftedAt, documentDeleted }: Quarantine) => !liftedAt && !documentDeleted;

function State({ quarantine }: { quarantine: Quarantine }) {
  if (isInForce(quarantine)) {
    return <Status tone="warning">In force</Status>;
  }
  return <Status>{quarantine.liftedAt ? "Restored" : "Document deleted"}</Status>;
}

function Covers({ quarantine: { documentId, tokenId } }: { quarantine: Quarantine }) {
  const { team } = useTeam();
  return (
    <>
      {documentId && (
        <>
          Document <DocumentLink team={team} id={documentId} />
        </>
      )}
      {tokenId && (
        <>
          Writes of token <ShortId id={tokenId} to={auditPath({ team, tokenId })} />
        </>
      )}
    </>
  );
}

function Restore({ quarantine: { id, byAdmin }, look }: { quarantine: Quarantine; look?: "secondary" }) {
  const { isAdmin } = useMe();
  if (byAdmin && !isAdmin) {
    return <Muted>Only an admin can restore it</Muted>;
  }
  return (
    <Action
      label="Restore"
      look={look}
      title="Restore what this quarantine hides?"
      done="The quarantine is lifted."
      run={() => liftQuarantine(id)}
    >
      <Text size="sm">Agents can recall what it covers again, unless another quarantine covers it too.</Text>
    </Action>
  );
}
