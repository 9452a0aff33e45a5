import { Divider, Group, Progress, Stack, Text } from "@mantine/core";
import type { Overview, Upstream } from "@/api/schema";
import { count, number, sentence } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Detail, Muted, Time } from "@/ui/text";
import { Status } from "@/ui/tones";

const BREAKERS = { closed: "good", half_open: "warning", open: "bad" } as const;

export function HealthPanel({ overview: { upstreams, outbox } }: { overview: Overview }) {
  return (
    <Panel title="Upstreams and outbox">
      <Stack gap="sm">
        {upstreams.map((upstream) => (
          <UpstreamHealth key={upstream.name} upstream={upstream} />
        ))}
        {upstreams.length === 0 && (
          <Muted>No upstream is configured, so pools live in the gateway's own database.</Muted>
        )}
        <Divider color="var(--line)" />
        <Group gap={6}>
          <Text size="sm" fw={500} mr="auto">
            Outbox
          </Text>
          {outbox.oldestQueuedAt && (
            <Detail>
              Oldest queued <Time value={outbox.oldestQueuedAt} />
            </Detail>
          )}
          <Status tone={outbox.queued > 0 ? "info" : "good"}>
            {outbox.queued > 0 ? `${number(outbox.queued)} waiting` : "No backlog"}
          </Status>
          <Status tone={outbox.deadLetters > 0 ? "bad" : "good"}>{count(outbox.deadLetters, "dead letter")}</Status>
        </Group>
      </Stack>
    </Panel>
  );
}

function UpstreamHealth({ upstream }: { upstream: Upstream }) {
  const used = (100 * upstream.budgetUsed) / upstream.budgetPerMinute;
  return (
    <Stack gap={8}>
      <Group gap={6}>
        <Text size="sm" fw={500} mr="auto">
          {upstream.name}
        </Text>
        {upstream.failing.length > 0 && <Status tone="bad">Failing</Status>}
        <Status tone={BREAKERS[upstream.readBreaker]}>Read breaker {upstream.readBreaker.replace("_", " ")}</Status>
        <Status tone={BREAKERS[upstream.writeBreaker]}>Write breaker {upstream.writeBreaker.replace("_", " ")}</Status>
      </Group>
      <Progress value={used} color={used > 80 ? "yellow" : "brand.5"} aria-label={`Budget of ${upstream.name} used`} />
      <Detail>
        {number(upstream.budgetUsed)} of {number(upstream.budgetPerMinute)} requests a minute used
        {Object.entries(upstream.alerts)
          .filter(([, times]) => times > 0)
          .map(([alert, times]) => `. ${sentence(alert)}: ${count(times, "time")} since start-up`)}
      </Detail>
    </Stack>
  );
}
