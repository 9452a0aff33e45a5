import { Checkbox, List, Text } from "@mantine/core";
import { nameInFull } from "@/domain/people";
import { revokeToken } from "@/domain/tokens";
import type { Handover, Person } from "@/api/schema";
import { personChoice, useAllMembers } from "@/domain/directory";
import { Action, type Fields } from "@/ui/Action";
import { Select } from "@/ui/fields";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { Notice } from "@/ui/tones";
import { getHandover, putMember, removeJobRule, useHandover } from "./queries";

const ownerField = (team: string) => `owner of ${team}`;

/** What a leaver would leave behind, with fields that {@link handOver} acts on. */
export function HandoverFields({ person }: { person: Person }) {
  return (
    <Loaded query={useHandover(person.id)}>
      {(left) => (
        <>
          {left.tokens.length + left.jobRules.length > 0 && <Issued left={left} />}
          {left.teams.map(({ name }) => (
            <NewOwner key={name} team={name} leaver={person} />
          ))}
          {left.tokens.length + left.jobRules.length + left.teams.length === 0 && (
            <Text size="sm" c="dimmed">
              No working service token or CI rule is on record as theirs, and no team has them as its only owner.
            </Text>
          )}
        </>
      )}
    </Loaded>
  );
}

function Issued({ left: { tokens, jobRules } }: { left: Handover }) {
  const what = [
    tokens.length > 0 && count(tokens.length, "service token"),
    jobRules.length > 0 && count(jobRules.length, "CI rule"),
  ]
    .filter(Boolean)
    .join(" and ");
  return (
    <>
      <Notice tone="warning">
        They made {what}, which they could go on using:
        <List size="sm" mah={160} style={{ overflowY: "auto" }}>
          {tokens.map((token) => (
            <List.Item key={token.id}>
              {token.team}/{token.member}: <bdi>{token.cli}</bdi> on <bdi>{token.machine}</bdi>
            </List.Item>
          ))}
          {jobRules.map((rule) => (
            <List.Item key={rule.id}>
              {rule.team}/{rule.serviceAccount}: jobs of repository {rule.repositoryId}
            </List.Item>
          ))}
        </List>
      </Notice>
      <Checkbox
        name="revokeIssued"
        label={`Revoke the ${what}`}
        description="Whatever uses them stops until an owner makes new ones. This cannot be undone."
      />
    </>
  );
}

function NewOwner({ team, leaver }: { team: string; leaver: Person }) {
  const members = useAllMembers(team);
  const others = members.data?.filter(({ id, kind, suspended }) => kind === "person" && !suspended && id !== leaver.id);
  return (
    <Select
      name={ownerField(team)}
      label={`New owner of ${team}`}
      description="It has no other owner. With none, only admins can manage it."
      placeholder={others?.length === 0 ? "Nobody else is in it" : "Nobody"}
      searchable
      limit={50}
      data={others?.map(personChoice)}
      error={members.error?.message}
    />
  );
}

/** Ends the person's access first, so that nothing is revoked if that is refused. Every step is safe to repeat. */
export async function handOver(person: Person, field: Fields, endAccess?: () => Promise<unknown>) {
  // An erasure takes their roles away, and with them the list of their teams.
  const { teams } = await getHandover(person.id);
  await endAccess?.();
  for (const { name } of teams.filter((team) => field(ownerField(team.name)))) {
    await putMember(name, field(ownerField(name)), "owner");
  }
  if (field("revokeIssued")) {
    const { tokens, jobRules } = await getHandover(person.id);
    for (const rule of jobRules) {
      await removeJobRule(rule.team, rule.id);
    }
    for (const token of tokens) {
      await revokeToken(token.id);
    }
  }
}

/** For somebody whose access has already ended, as when the directory deactivated them. */
export function HandOver({ person }: { person: Person }) {
  return (
    <Action
      label="Hand over"
      verb="Apply"
      title={`What ${nameInFull(person)} left behind`}
      run={(field) => handOver(person, field)}
    >
      <HandoverFields person={person} />
    </Action>
  );
}
