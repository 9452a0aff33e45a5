import { Stack, Text, Title } from "@mantine/core";
import type { Policy, PoolMove, Team } from "@/api/schema";
import { useNaming } from "@/domain/Person";
import { PoolLabel, RuleName } from "@/domain/pools";
import { Action } from "@/ui/Action";
import { someOf } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Paged } from "@/ui/Table";
import { Facts, Mono, Muted } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { Changes } from "./changes";
import { savePolicy, usePreview } from "./queries";
import { Expiring } from "./RetentionSection";

interface Props {
  label: string;
  look?: "primary";
  current: Team;
  policy: Policy;
  mayOpen?: () => Promise<boolean>;
  onSaved?: () => void;
}

/** Shows what a policy would change, and for whom, before saving it. */
export function Review({ label, look, current, policy, mayOpen, onSaved }: Props) {
  return (
    <Action
      label={label}
      look={look}
      mayOpen={mayOpen}
      verb="Save policy"
      title="Review the changes"
      done="The policy is saved, and applies to the next call."
      run={() => savePolicy(current.name, policy, current.policyVersion)}
      onDone={onSaved}
    >
      <Changes before={current.policy} after={policy} />
      {policy.captures === "shared" && current.policy.captures !== "shared" && (
        <Notice tone="warning">
          From now on, members' transcripts in a shared pool can be read by the whole team.
        </Notice>
      )}
      {policy.guards.secrets === "allow" && current.policy.guards.secrets !== "allow" && (
        <Notice tone="warning">From now on, secrets in what agents save are stored as they are.</Notice>
      )}
      {policy.captures === "none" && current.policy.captures !== "none" && (
        <Notice tone="warning">
          From now on, no transcript is kept. Those that are stored stay until they expire.
        </Notice>
      )}
      {(policy.retention.transcripts ?? policy.retention.notes) !== null && (
        <Expiring team={current.name} policy={policy} />
      )}
      <Title order={3} fz="sm">
        Who gains or loses a pool
      </Title>
      <Moves team={current.name} policy={policy} />
    </Action>
  );
}

function Moves({ team, policy }: { team: string; policy: Policy }) {
  const query = usePreview(team, policy);
  if (query.isError) {
    return <Notice tone="bad">{query.error.message}</Notice>;
  }
  return (
    <Paged query={query}>
      {(moves) => (
        <Stack gap="xs">
          {moves.length === 0 && (
            <Text size="sm" c="dimmed">
              Nobody: every tag in use keeps its pool.
            </Text>
          )}
          {moves.map((move, index) => (
            <Move key={index} move={move} />
          ))}
        </Stack>
      )}
    </Paged>
  );
}

function Move({ move }: { move: PoolMove }) {
  const named = useNaming();
  const from = <PoolLabel pool={move.from} />;
  return (
    <Panel>
      <Facts
        of={{
          Who: someOf(move.members.map(named), move.memberCount),
          Tags: <Mono>{someOf(move.tags, move.tagCount)}</Mono>,
          Gain: (
            <>
              <PoolLabel pool={move.to} />{" "}
              <Muted>
                <RuleName rule={move.rule} />
              </Muted>
            </>
          ),
          Lose: !move.fromStillRead && from,
          "Still read": move.fromStillRead && from,
        }}
      />
    </Panel>
  );
}
