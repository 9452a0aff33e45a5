import { Group, Progress, Skeleton, Stack, Text } from "@mantine/core";
import { lazy, Suspense } from "react";
import type { Pool, PoolHealth } from "@/api/schema";
import { Person } from "@/domain/Person";
import { count, number } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Facts, Mono, Muted, Time } from "@/ui/text";

const UseChart = lazy(() => import("./UseChart"));

export function HealthPanels({ health: { days, standing, standingBytes, standingBudget } }: { health: PoolHealth }) {
  const recalls = days.reduce((sum, day) => sum + day.recalls, 0);
  const used = Math.max(standingBytes / standingBudget.bytes, standing / standingBudget.notes);
  return (
    <>
      <Panel title="Use" description={`Agents were given a note ${count(recalls, "time")} in the last 30 days.`}>
        <Suspense fallback={<Skeleton h={140} />}>
          <UseChart days={days} />
        </Suspense>
      </Panel>
      <Panel title="Standing notes" description="They are in every session's prompt, so they have a budget.">
        <Progress value={100 * used} aria-label="Budget used" mb={8} />
        <Text size="sm">
          {standing} of {standingBudget.notes} notes, and {number(standingBytes)} of {number(standingBudget.bytes)}{" "}
          bytes
        </Text>
      </Panel>
    </>
  );
}

export function About({ pool }: { pool: Pool }) {
  const each = (pins: string[]) =>
    pins.length > 0 &&
    pins.map((pin) => (
      <div key={pin}>
        <Mono>{pin}</Mono>
      </div>
    ));
  return (
    <>
      <Panel title="About">
        <Facts
          of={{
            "Last write": <Time value={pool.lastWriteAt} />,
            Store: pool.store ?? <Muted>Chosen at the first write</Muted>,
            "Project pool": pool.projectPool && "For every repository and path tag",
            "User pool": pool.userPool && "For every user tag",
            Remotes: each(pool.remotes),
            Tags: each(pool.tags),
          }}
        />
      </Panel>
      {pool.writers.length > 0 && (
        <Panel
          title="Documents begun by"
          description={pool.writerCount > pool.writers.length && `The busiest of ${number(pool.writerCount)}`}
        >
          <Stack gap={8}>
            {pool.writers.map(({ id, name, documents }) => (
              <Group key={id} justify="space-between" wrap="nowrap">
                <Person of={{ memberId: id, member: name }} />
                <Muted>{number(documents)}</Muted>
              </Group>
            ))}
          </Stack>
        </Panel>
      )}
    </>
  );
}
