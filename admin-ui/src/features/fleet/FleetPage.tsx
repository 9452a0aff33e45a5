import { SimpleGrid } from "@mantine/core";
import { Laptop } from "lucide-react";
import type { FleetEntry, FleetSummary } from "@/api/schema";
import { TeamFilter } from "@/domain/directory";
import { auditPath } from "@/domain/paths";
import { handleOf } from "@/domain/people";
import { ChoiceFilter, FilterBar, TextFilter, useFilters } from "@/ui/filters";
import { count, number } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Stat } from "@/ui/Stat";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Time } from "@/ui/text";
import { Status, type Tone } from "@/ui/tones";
import { ManagedSettingsPanel } from "./ManagedSettingsPanel";
import { useFleet, useFleetSummary } from "./queries";

type State = FleetEntry["state"];

const STATES: Record<State, { label: string; tone: Tone; meaning: (summary: FleetSummary) => string }> = {
  notConnected: {
    label: "Not connected",
    tone: "warning",
    meaning: ({ people }) => `Of ${count(people, "person", "people")} in a team`,
  },
  stopped: { label: "Stopped", tone: "bad", meaning: () => "Machines whose tokens or sign-in ran out" },
  quiet: {
    label: "Quiet",
    tone: "warning",
    meaning: ({ quietAfterDays }) => `Machines with no call in ${count(quietAfterDays, "day")}`,
  },
  outdated: {
    label: "Old version",
    tone: "warning",
    meaning: ({ hooksVersion }) => `Machines with hooks older than ${hooksVersion}`,
  },
  connected: { label: "Connected", tone: "good", meaning: () => "All other machines" },
};

const ORDER = Object.keys(STATES) as State[];

export function FleetPage() {
  const [{ team, state, q }] = useFilters("team", "state", "q");
  const isFiltered = [team, state, q].some(Boolean);
  return (
    <Page
      title="Fleet"
      description="Who has not connected, and which machines have stopped, gone quiet or run old hooks."
    >
      <Loaded query={useFleetSummary(team)}>{(summary) => <Counts summary={summary} />}</Loaded>
      <FilterBar>
        <TextFilter name="q" label="Person or machine" />
        <TeamFilter none="All teams" />
        <ChoiceFilter
          name="state"
          label="State"
          choices={[["", "Any state"], ...ORDER.map((each) => [each, STATES[each].label] as const)]}
        />
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="Fleet"
          query={useFleet({ team, state: state as State | undefined, q })}
          rowKey={(entry) => [entry.memberId, entry.machine].join()}
          empty={<Empty icon={Laptop} title={isFiltered ? "Nobody matches" : "Nobody is in a team yet"} />}
          columns={[
            {
              title: "Person",
              cell: (entry) => (
                <>
                  <Label to={entry.machine ? auditPath({ member: entry.memberId }) : undefined}>{entry.member}</Label>
                  <Detail>
                    <Label>{handleOf({ id: entry.memberId, email: entry.email })}</Label>
                  </Detail>
                </>
              ),
            },
            { title: "Teams", cell: (entry) => <Label>{entry.teams.join(", ")}</Label> },
            {
              title: "Machine and CLIs",
              cell: (entry) => (
                <>
                  <Label>{entry.machine}</Label>
                  <Detail>{entry.machine && <Label>{entry.clis.join(", ")}</Label>}</Detail>
                </>
              ),
            },
            { title: "Hooks", cell: (entry) => <Label mono>{entry.hooksVersion}</Label> },
            { title: "Last call", cell: (entry) => (entry.machine ? <Time value={entry.lastUsedAt} /> : <Label />) },
            {
              title: "State",
              cell: (entry) => <Status tone={STATES[entry.state].tone}>{STATES[entry.state].label}</Status>,
            },
          ]}
        />
      </Panel>
      <ManagedSettingsPanel />
    </Page>
  );
}

function Counts({ summary }: { summary: FleetSummary }) {
  return (
    <SimpleGrid cols={{ base: 2, sm: 3, lg: 5 }}>
      {ORDER.map((state) => {
        const { label, tone, meaning } = STATES[state];
        return (
          <Stat
            key={state}
            label={label}
            value={number(summary[state])}
            note={meaning(summary)}
            tone={summary[state] > 0 ? tone : undefined}
          />
        );
      })}
    </SimpleGrid>
  );
}
