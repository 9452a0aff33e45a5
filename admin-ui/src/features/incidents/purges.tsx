import { List, Text } from "@mantine/core";
import { Flame } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import type { Purge, PurgedDocument } from "@/api/schema";
import { DocumentLink } from "@/domain/documents";
import { ReasonField } from "@/domain/incidents";
import { teamPath } from "@/domain/paths";
import { mayPurge, useMe, useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { count, moment } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { LongTable, PagedTable } from "@/ui/Table";
import { Detail, Facts, Label, Muted, Time } from "@/ui/text";
import { Status } from "@/ui/tones";
import { IncidentsFrame, Meter, Who } from "./parts";
import { startPurge, usePurge, usePurges, type PurgeTarget } from "./queries";

const STATES: Record<PurgedDocument["state"], React.ReactNode> = {
  deleting: <Status tone="info">Deleting</Status>,
  refused: <Status tone="bad">Refused</Status>,
  checking: <Status tone="info">Checking</Status>,
  still_held: <Status tone="bad">Still held</Status>,
  verified: <Status tone="good">Verified gone</Status>,
};

interface PurgeProps {
  target: PurgeTarget;
  documents: { shared?: boolean }[];
  label?: string;
}

export function StartPurge({ target, documents, label = "Purge" }: PurgeProps) {
  const { team } = useTeam();
  const { isAdmin } = useMe();
  const navigate = useNavigate();
  if (!mayPurge(isAdmin, documents)) {
    return <Muted>Only an admin can purge private documents</Muted>;
  }
  return (
    <Action
      label={label}
      verb="Purge for good"
      title={`Purge ${count(documents.length, "document")}?`}
      look="secondary"
      icon={Flame}
      destructive
      run={(field) => startPurge(target, field("reason"))}
      onDone={({ id }) => navigate(teamPath(team, "incidents", "purges", id))}
    >
      <Text size="sm">
        The text is deleted from the store, which is then read back to check that it has gone. This cannot be undone; a
        quarantine can.
      </Text>
      <ReasonField />
    </Action>
  );
}

const verified = (purge: Purge) => (
  <Meter label="Verified gone" done={purge.verified} total={purge.total} isRunning={purge.verified < purge.total} />
);

export function PurgesPage() {
  const { team } = useTeam();
  return (
    <IncidentsFrame>
      <Panel flush>
        <PagedTable
          label="Purges"
          query={usePurges(team)}
          rowKey={({ id }) => id}
          empty={
            <Empty icon={Flame} title="Nothing has been purged">
              A purge deletes documents and checks that the store no longer holds them. Start one from a document, a
              quarantine or a sweep.
            </Empty>
          }
          columns={[
            {
              title: "Reason",
              cell: ({ id, reason }) => <Label to={teamPath(team, "incidents", "purges", id)}>{reason}</Label>,
            },
            { title: "Started by", cell: (purge) => <Who name={purge.createdBy} at={purge.createdAt} /> },
            { title: "Verified gone", cell: verified },
          ]}
        />
      </Panel>
    </IncidentsFrame>
  );
}

export function PurgePage() {
  const { team, manages } = useTeam();
  const { id = "" } = useParams();
  const query = usePurge(id);
  const stuck = (query.data?.documents ?? []).filter(({ state }) => state === "refused" || state === "still_held");
  return (
    <Page
      title="Purge"
      parent={{ label: "Purges", to: teamPath(team, "incidents", "purges") }}
      actions={
        manages &&
        stuck.length > 0 && (
          <StartPurge
            label="Purge again"
            target={{ documentIds: stuck.map((document) => document.id) }}
            documents={stuck.map(() => ({}))}
          />
        )
      }
    >
      <Loaded query={query}>
        {(purge) => (
          <>
            <Panel>
              <Facts
                of={{
                  Reason: purge.reason,
                  Started: `${moment(purge.createdAt)}, by ${purge.createdBy}`,
                  "Verified gone": verified(purge),
                }}
              />
            </Panel>
            <Panel flush title={count(purge.total, "document")}>
              <LongTable
                label="Documents"
                rows={purge.documents ?? []}
                rowKey={(document) => document.id}
                empty={<Empty title="There was nothing to purge" />}
                columns={[
                  {
                    title: "Document",
                    cell: (document) => <DocumentLink team={team} id={document.id} />,
                  },
                  { title: "Store", cell: (document) => document.store },
                  {
                    title: "State",
                    cell: ({ state, held, error }) => (
                      <>
                        {STATES[state]}
                        {error && <Detail>{error} Purge it again to repeat the delete.</Detail>}
                        {state === "still_held" && held && (
                          <Detail>
                            {[
                              count(held.parts, "part"),
                              count(held.chunks, "chunk"),
                              count(held.memories, "memory", "memories"),
                            ].join(", ")}
                          </Detail>
                        )}
                      </>
                    ),
                  },
                  { title: "Last checked", cell: (document) => <Time value={document.checkedAt} /> },
                ]}
              />
            </Panel>
            {purge.mayRemain?.[0] && (
              <Panel title="What may remain">
                <List size="sm" spacing={4}>
                  {purge.mayRemain.map((caveat) => (
                    <List.Item key={caveat}>{caveat}</List.Item>
                  ))}
                </List>
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
