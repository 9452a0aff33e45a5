import { Group, Text } from "@mantine/core";
import { useQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { api, body } from "@/api/client";
import { everyPage } from "@/api/paging";
import type { Quarantine, Token } from "@/api/schema";
import { Action } from "@/ui/Action";
import { TextInput } from "@/ui/fields";
import { count, instant, moment } from "@/ui/format";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Time } from "@/ui/text";
import { Status } from "@/ui/tones";
import { ReasonField } from "./incidents";
import { teamPath } from "./paths";
import { Person } from "./Person";

type TokenName = Pick<Token, "id" | "memberId" | "member" | "cli" | "machine">;

function Described({ token }: { token: TokenName }) {
  return (
    <b>
      <Person of={token} />
      's <bdi>{token.cli}</bdi> on <bdi>{token.machine}</bdi>
    </b>
  );
}

export const revokeToken = (id: string) => api.DELETE("/api/tokens/{id}", { params: { path: { id } } });

export function RevokeToken({ token, label = "Revoke" }: { token: TokenName; label?: string }) {
  return (
    <Action
      label={label}
      verb="Revoke"
      title="Revoke this token?"
      destructive
      done="The token is revoked."
      run={() => revokeToken(token.id)}
    >
      <Text size="sm">
        <Described token={token} /> stops working within seconds, and has to be connected again. What it wrote is kept.
        This cannot be undone.
      </Text>
    </Action>
  );
}

function useQuarantinesOf(team: string, tokenId: string) {
  return (
    useQuery({
      queryKey: ["all quarantines", team],
      queryFn: () =>
        everyPage((cursor) =>
          api.GET("/api/teams/{team}/quarantines", { params: { path: { team }, query: { cursor, limit: 500 } } }),
        ),
      select: (pages) =>
        pages.flatMap((page) => page.quarantines).filter((one) => one.tokenId === tokenId && !one.liftedAt),
    }).data ?? []
  );
}

const coversAll = ({ since, until }: Quarantine) => !since && !until;

export function QuarantineMark({ team, tokenId }: { team: string; tokenId: string }) {
  const inForce = useQuarantinesOf(team, tokenId);
  return (
    inForce.length > 0 && (
      <Status tone="warning">{inForce.some(coversAll) ? "Writes quarantined" : "Some writes quarantined"}</Status>
    )
  );
}

/** Offered unless all that the token writes is quarantined already. */
export function QuarantineToken(props: { team: string; token: TokenName; label?: string }) {
  return !useQuarantinesOf(props.team, props.token.id).some(coversAll) && <ImposeQuarantine {...props} />;
}

function ImposeQuarantine({ team, token, label }: { team: string; token: TokenName; label?: string }) {
  const navigate = useNavigate();
  return (
    <Action
      label={label ?? "Quarantine"}
      verb="Quarantine"
      title="Quarantine what this token wrote?"
      run={(field) =>
        body(
          api.POST("/api/quarantines", {
            body: {
              tokenId: token.id,
              team,
              reason: field("reason"),
              since: instant(field("since")),
              until: instant(field("until")),
            },
          }),
        )
      }
      onDone={({ id }) => navigate(teamPath(team, "incidents", "quarantines", id))}
    >
      <Text size="sm">
        What <Described token={token} /> wrote is hidden from every recall until you restore it. Nothing is deleted, and
        the token keeps working until you revoke it.
      </Text>
      <ReasonField />
      <Group grow>
        <TextInput type="datetime-local" name="since" label="Written since" description="Optional" />
        <TextInput type="datetime-local" name="until" label="Written before" description="Optional" />
      </Group>
    </Action>
  );
}

const isExpired = (token: Token) => Date.parse(token.expiresAt) <= Date.now();

function Standing({ token }: { token: Token }) {
  if (token.revokedAt) {
    return <Status title={moment(token.revokedAt)}>Revoked</Status>;
  }
  if (isExpired(token)) {
    return <Status title={moment(token.expiresAt)}>Expired</Status>;
  }
  return (
    <>
      <Status tone="good">Active</Status> {token.access === "recall" && <Status>Recall only</Status>}
      <Detail>
        Expires <Time value={token.expiresAt} />
      </Detail>
    </>
  );
}

interface Props {
  query: UseInfiniteQueryResult<Token[]>;
  /** The column that tells one row's token from another's, besides the machine. */
  by: "member" | "team";
  /** Where a token's calls are listed. */
  calls: (token: Token) => string;
  mayRevoke: boolean;
  moreActions?: (token: Token) => ReactNode;
  empty: ReactNode;
}

export function TokenTable({ query, by, calls, mayRevoke, moreActions, empty }: Props) {
  return (
    <PagedTable
      label="Tokens"
      query={query}
      rowKey={(token) => token.id}
      empty={empty}
      columns={[
        {
          title: "Machine and CLI",
          cell: (token) => (
            <>
              <Label to={calls(token)}>{token.machine}</Label>
              <Detail>
                <Label>{token.client ? `${token.cli}, by OAuth as “${token.client}”` : token.cli}</Label>
              </Detail>
            </>
          ),
        },
        {
          title: by === "member" ? "Member" : "Team",
          cell: (token) => (
            <>
              {by === "member" ? <Person of={token} team={token.team} /> : <Label>{token.team}</Label>}
              <Detail>
                {token.issuedBy && (
                  <>
                    Issued by <Person of={{ memberId: token.issuedById, member: token.issuedBy }} />
                  </>
                )}
              </Detail>
            </>
          ),
        },
        {
          title: "Source and client version",
          kind: "prose",
          cell: (token) => (
            <>
              <Label>{token.source}</Label>{" "}
              {token.sourceMismatches > 0 && (
                <Status tone="warning" title={`Last claimed to be ${token.lastMismatchSource ?? "another CLI"}`}>
                  {count(token.sourceMismatches, "mismatch", "mismatches")}
                </Status>
              )}
              <Detail>{token.clientVersion && <Label>{token.clientVersion}</Label>}</Detail>
            </>
          ),
        },
        { title: "Last used", cell: (token) => <Time value={token.lastUsedAt} /> },
        {
          title: "State",
          kind: "prose",
          cell: (token) => (
            <>
              <Standing token={token} /> {by === "member" && <QuarantineMark team={token.team} tokenId={token.id} />}
            </>
          ),
        },
        mayRevoke && {
          title: "Actions",
          kind: "actions",
          cell: (token) => (
            <Group gap={6} justify="flex-end" wrap="nowrap">
              {!token.revokedAt && !isExpired(token) && <RevokeToken token={token} />}
              {moreActions?.(token)}
            </Group>
          ),
        },
      ]}
    />
  );
}
