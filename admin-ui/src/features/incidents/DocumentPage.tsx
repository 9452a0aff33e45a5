import { Group, Stack, Text } from "@mantine/core";
import { Eye, EyeOff, ShieldAlert } from "lucide-react";
import { useParams } from "react-router";
import type { Document, Reading } from "@/api/schema";
import { DocumentState } from "@/domain/documents";
import { ReasonField } from "@/domain/incidents";
import { WholeText } from "@/domain/memoryText";
import { auditPath, teamPath } from "@/domain/paths";
import { Person } from "@/domain/Person";
import { PoolLabel } from "@/domain/pools";
import { useMe, useTeam } from "@/domain/session";
import { DeliveryStatus } from "@/domain/statuses";
import { QuarantineMark, QuarantineToken, RevokeToken } from "@/domain/tokens";
import { Action } from "@/ui/Action";
import { moment, number, sentence } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { LongTable } from "@/ui/Table";
import { Detail, Facts, Label, Mono, ShortId, Time } from "@/ui/text";
import { Notice, Status } from "@/ui/tones";

import { StartPurge } from "./purges";
import { quarantineDocument, readPrivate, readShared, useDocument, useExposure } from "./queries";

export function DocumentPage() {
  const { team, manages } = useTeam();
  const { id = "" } = useParams();
  const query = useDocument(id);
  const found = query.data;
  return (
    <Page
      title="Document"
      badges={
        found && <DocumentState deleted={found.deletedAt !== null} quarantined={found.quarantineIds.length > 0} />
      }
      description={<Mono>{id}</Mono>}
      parent={{ label: "Incidents", to: teamPath(team, "incidents") }}
      actions={manages && found && <Actions document={found} />}
    >
      <Loaded query={query}>
        {(document) => (
          <>
            <Panel>
              <Facts
                of={{
                  Pool: <PoolLabel team={team} pool={document.pool} shared={document.shared} />,
                  Kind: sentence(document.kind),
                  Created: <Time value={document.createdAt} exact />,
                  Deleted: document.deletedAt && <Time value={document.deletedAt} exact />,
                  "Hidden by": document.quarantineIds.length > 0 && (
                    <Group gap="xs">
                      {document.quarantineIds.map((quarantine) => (
                        <Label key={quarantine} to={teamPath(team, "incidents", "quarantines", quarantine)}>
                          {`Quarantine ${quarantine.slice(0, 8)}`}
                        </Label>
                      ))}
                    </Group>
                  ),
                  Audit: <Label to={auditPath({ team, document: id })}>Its events</Label>,
                }}
              />
            </Panel>
            <Writes document={document} />
            <Exposure id={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ document: { id, shared, memberId, member, deletedAt, quarantineIds } }: { document: Document }) {
  const { team } = useTeam();
  const { isAdmin } = useMe();
  return (
    <>
      {(isAdmin || (shared && !deletedAt)) && (
        <Action
          label="Read text"
          title="Read this document"
          look="secondary"
          icon={Eye}
          run={(field) => (shared ? readShared(id) : readPrivate(team, id, field("reason")))}
          result={(reading) => <Parts reading={reading} />}
        >
          {shared ? (
            <Text size="sm">You will be listed among those who received it.</Text>
          ) : (
            <>
              <Notice tone="warning">
                This is private to <Person of={{ memberId, member }} />, who will see that you looked, and why.
              </Notice>
              <ReasonField />
            </>
          )}
        </Action>
      )}
      {!deletedAt && quarantineIds.length === 0 && (
        <Action
          label="Quarantine"
          title="Quarantine this document?"
          look="secondary"
          icon={ShieldAlert}
          done="The document is quarantined."
          run={(field) => quarantineDocument(id, field("reason"))}
        >
          <Text size="sm">It is hidden from every recall until you restore it. Nothing is deleted.</Text>
          <ReasonField />
        </Action>
      )}
      <StartPurge target={{ documentIds: [id] }} documents={[{ shared }]} />
    </>
  );
}

function Parts({ reading }: { reading: Reading }) {
  return (
    <Stack gap="xs">
      {reading.parts.length === 0 && <Notice>None of its text is kept.</Notice>}
      {!reading.complete && <Notice tone="warning">This is not the whole document.</Notice>}
      {reading.parts.map(({ partId, text, write }) => (
        <div key={partId}>
          <Detail>
            <Person of={write} /> wrote with {write.cli} on <bdi>{write.machine}</bdi>, <Time value={write.createdAt} />
          </Detail>
          <WholeText text={text} />
        </div>
      ))}
    </Stack>
  );
}

function Writes({ document }: { document: Document }) {
  const { team, manages } = useTeam();
  const hasLostWrites =
    document.shared && !document.deletedAt && document.writes.some(({ state }) => state === "deleted");
  return (
    <Panel
      flush
      title="Who wrote it"
      description={`The member, machine and CLI are the token's. The source is only the client's claim.${
        hasLostWrites ? " An edit deletes the earlier write from the store, but the note's history keeps its text." : ""
      }`}
    >
      <LongTable
        label="Writes"
        rows={document.writes}
        rowKey={(write) => write.partId}
        empty={<Empty title="No writes are on record" />}
        columns={[
          {
            title: "When",
            cell: (write) => (
              <Label to={auditPath({ team, requestId: write.requestId })}>{moment(write.createdAt)}</Label>
            ),
          },
          { title: "Member", cell: (write) => <Person of={write} team={team} /> },
          {
            title: "Machine and CLI",
            cell: (write) => (
              <>
                <Label>{write.machine}</Label>
                <Detail>
                  <Label>{write.cli}</Label>
                </Detail>
              </>
            ),
          },
          { title: "Source", cell: (write) => <Label>{write.source}</Label> },
          {
            title: "State",
            cell: (write) => (
              <Stack gap={4} align="flex-start">
                <DeliveryStatus state={write.state} />
                {write.tokenRevoked && write.cli !== "console" && <Status>Token revoked</Status>}
                <QuarantineMark team={team} tokenId={write.tokenId} />
              </Stack>
            ),
          },
          manages && {
            title: "Actions",
            kind: "actions",
            cell: (write) =>
              write.cli !== "console" && (
                <Group gap={6} justify="flex-end" wrap="nowrap">
                  {!write.tokenRevoked && <RevokeToken label="Revoke token" token={{ ...write, id: write.tokenId }} />}
                  <QuarantineToken label="Quarantine writes" team={team} token={{ ...write, id: write.tokenId }} />
                </Group>
              ),
          },
        ]}
      />
    </Panel>
  );
}

function Exposure({ id }: { id: string }) {
  const { team } = useTeam();
  return (
    <Panel
      flush
      title="Exposure"
      description="Who received any version of it. “Possibly” means text from the same pool that names no document, such as profile facts."
    >
      <Loaded query={useExposure(id)}>
        {({ certain, possible }) => (
          <LongTable
            label="Exposure"
            rows={[
              ...certain.map((one) => ({ ...one, isCertain: true })),
              ...possible.map((one) => ({ ...one, isCertain: false })),
            ]}
            rowKey={(one) => [one.isCertain, one.tokenId, one.memberId, one.member].join()}
            empty={<Empty icon={EyeOff} title="Nobody has received it" />}
            columns={[
              { title: "Member", cell: (one) => <Person of={one} team={team} /> },
              { title: "Machine", cell: (one) => <Label>{one.machine}</Label> },
              { title: "CLI", cell: (one) => <Label>{one.cli}</Label> },
              {
                title: "Token",
                cell: ({ tokenId, cli }) =>
                  !tokenId ? (
                    <Label />
                  ) : cli === "console" ? (
                    <Label to={auditPath({ team, tokenId })}>Browser session</Label>
                  ) : (
                    <ShortId id={tokenId} to={auditPath({ team, tokenId })} />
                  ),
              },
              {
                title: "Received",
                cell: (one) => (one.isCertain ? <Status tone="warning">Certainly</Status> : <Status>Possibly</Status>),
              },
              { title: "Times", kind: "number", cell: (one) => number(one.count) },
              { title: "First", cell: (one) => <Time value={one.firstAt} /> },
              { title: "Last", cell: (one) => <Time value={one.lastAt} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
