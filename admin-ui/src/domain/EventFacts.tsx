import { Stack, Title } from "@mantine/core";
import type { AuditEvent } from "@/api/schema";
import { Detail, Facts, Label, Mono, Time } from "@/ui/text";
import { Status } from "@/ui/tones";
import { documentPath } from "./paths";
import { Person } from "./Person";
import { PoolLabel, RULES } from "./pools";
import { useRights } from "./session";
import { Outcome } from "./statuses";

/** Actions whose ids are those of documents. */
const ON_DOCUMENTS = /^(document|memory)\./;

export function EventFacts({ event }: { event: AuditEvent }) {
  const { oversees } = useRights(event.team);
  const team = oversees && ON_DOCUMENTS.test(event.action) ? event.team : undefined;
  const ids = (list?: string[]) =>
    list?.map((id) => (
      <div key={id}>
        <Label mono to={team && documentPath(team, id)}>
          {id}
        </Label>
      </div>
    ));
  return (
    <Stack>
      <Facts
        of={{
          Outcome: <Outcome outcome={event.outcome} />,
          Time: <Time value={event.time} exact />,
          Team: event.team,
          Member: <Person of={event} />,
          Machine: event.machine,
          CLI: event.cli,
          Source: event.source && (
            <>
              <bdi>{event.source}</bdi> {event.sourceMismatch && <Status tone="warning">Not this token's CLI</Status>}
            </>
          ),
          "Client version": event.clientVersion,
          Address: event.address,
          Pools: event.pools?.map((use, index) => (
            <Stack key={index} gap={0} mt={index > 0 ? "xs" : 0}>
              <PoolLabel team={event.team} pool={use.pool} shared={use.shared} />
              {use.rule !== undefined && (
                <Detail>
                  Tag <Mono>{use.tag}</Mono>, rule {use.rule}. {RULES[use.rule]}
                </Detail>
              )}
            </Stack>
          )),
          "Policy version": event.policyVersion,
          Changed: ids(event.changed),
          Returned: ids(event.returned),
          Token: event.tokenId && <Mono>{event.tokenId}</Mono>,
          Request: <Mono>{event.requestId}</Mono>,
          "Place in chain": event.seq,
        }}
      />
      {event.details && (
        <>
          <Title order={3} fz="sm" mt="xs">
            Details
          </Title>
          <Facts of={event.details} />
        </>
      )}
    </Stack>
  );
}
