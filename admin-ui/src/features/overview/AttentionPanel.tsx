import { Anchor, Group, Stack, Text } from "@mantine/core";
import { CircleCheck } from "lucide-react";
import { Link } from "react-router";
import type { Attention, Overview, Upstream } from "@/api/schema";
import { teamPath } from "@/domain/paths";
import { describeFailing } from "@/domain/upstreams";
import { count } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { Label } from "@/ui/text";
import { TONE_ICONS, type Tone } from "@/ui/tones";

const KINDS: Record<
  Attention["kind"],
  { tone: Tone; text: (times: number, upstream?: Upstream) => string; page?: string }
> = {
  upstream_failing: { tone: "bad", text: (_, upstream) => (upstream ? describeFailing(upstream) : "") },
  breaker_open: {
    tone: "bad",
    text: () => "Calls are paused after repeated failures, and will be tried again shortly",
  },
  budget_low: { tone: "warning", text: () => "The upstream's budget is nearly spent" },
  dead_letters: {
    tone: "bad",
    text: (n) => `${count(n, "change")} could not be delivered`,
    page: "outbox/dead-letters",
  },
  backlog_old: {
    tone: "warning",
    text: (n) => `The outbox is behind, with ${count(n, "change")} waiting`,
    page: "outbox?state=accepted",
  },
  source_mismatches: {
    tone: "warning",
    text: (n) => `${count(n, "token")} used by another CLI than intended`,
    page: "sources/tokens?show=mismatched",
  },
  tokens_expiring: {
    tone: "warning",
    text: (n) => `${count(n, "token")} about to expire`,
    page: "sources/tokens?show=active",
  },
  unpinned_tags: { tone: "info", text: (n) => `${count(n, "tag")} in use but not pinned`, page: "pools/unpinned" },
};

export function AttentionPanel({ overview: { attention, upstreams } }: { overview: Overview }) {
  return (
    <Panel title="Needs attention">
      {attention.length === 0 && <Empty icon={CircleCheck} title="Nothing needs attention" />}
      <Stack gap={10}>
        {attention.map(({ kind, team, upstream, count: times }) => {
          const { tone, text, page } = KINDS[kind];
          const Icon = TONE_ICONS[tone];
          return (
            <Group key={[kind, team, upstream].join()} gap={10} wrap="nowrap">
              <Icon size={16} color={`var(--${tone})`} style={{ flex: "none" }} />
              <Text size="sm" flex={1}>
                {team && page ? (
                  <Anchor component={Link} to={`${teamPath(team)}/${page}`}>
                    {text(times)}
                  </Anchor>
                ) : (
                  text(
                    times,
                    upstreams.find(({ name }) => name === upstream),
                  )
                )}
              </Text>
              <Text size="sm" c="dimmed">
                <Label>{team ?? upstream}</Label>
              </Text>
            </Group>
          );
        })}
      </Stack>
    </Panel>
  );
}
