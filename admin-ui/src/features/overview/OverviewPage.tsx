import { SimpleGrid } from "@mantine/core";
import { lazy, Suspense } from "react";
import type { Activity, Overview } from "@/api/schema";
import { TeamFilter } from "@/domain/directory";
import { useMe } from "@/domain/session";
import { ChoiceFilter, useFilters } from "@/ui/filters";
import { count, number } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Stat } from "@/ui/Stat";
import { Loaded, Loading } from "@/ui/states";
import { AttentionPanel } from "./AttentionPanel";
import { HealthPanel } from "./HealthPanel";
import { useOverview } from "./queries";
import { SetupPanel } from "./SetupPanel";

// The chart library is a third of all the code, and only this page needs it.
const Charts = lazy(() => import("./Charts"));

const RANGES: [Overview["range"], string][] = [
  ["hour", "Last hour"],
  ["day", "Last 24 hours"],
  ["week", "Last 7 days"],
  ["month", "Last 30 days"],
];

export function OverviewPage() {
  const me = useMe();
  const [{ team, range }] = useFilters("team", "range");
  const query = useOverview(team, RANGES.find(([value]) => value === range)?.[0] ?? "day");
  return (
    <Page
      title="Overview"
      description="What agents are doing, and whether anything needs you."
      actions={
        <>
          <TeamFilter none={me.seesAll ? "All teams" : "Teams I own"} />
          <ChoiceFilter name="range" label="Time range" choices={RANGES} fallback="day" />
        </>
      }
    >
      <Loaded query={query}>
        {(overview) => (
          <>
            {!overview.setup.memorySaved && <SetupPanel setup={overview.setup} team={team} />}
            {overview.setup.agentConnected && (
              <>
                <Totals totals={overview.totals} />
                <Suspense fallback={<Loading />}>
                  <Charts overview={overview} />
                </Suspense>
              </>
            )}
            <SimpleGrid cols={{ base: 1, lg: 2 }}>
              <AttentionPanel overview={overview} />
              <HealthPanel overview={overview} />
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </Page>
  );
}

const millis = (value: number | null) => (value === null ? "–" : `${number(Math.round(value))} ms`);

function Totals({ totals }: { totals: Activity }) {
  const reads = totals.upstreamReads + totals.upstreamReadsSaved;
  return (
    <SimpleGrid cols={{ base: 2, sm: 3, lg: 5 }}>
      <Stat label="Recalls" value={number(totals.recalls)} note="Searches and profiles" />
      <Stat label="Captures" value={number(totals.captures)} note="Calls that sent something to save" />
      <Stat label="Refusals" value={number(totals.refusals)} note={`Besides ${count(totals.failures, "failure")}`} />
      <Stat
        label="Recall latency"
        value={millis(totals.recallMillisP50)}
        note={`Median. p95 ${millis(totals.recallMillisP95)}`}
      />
      <Stat
        label="Upstream calls saved"
        value={number(totals.upstreamReadsSaved)}
        note={
          reads === 0
            ? "No upstream reads"
            : `${Math.round((100 * totals.upstreamReadsSaved) / reads)}% of ${count(reads, "read")}`
        }
      />
    </SimpleGrid>
  );
}
