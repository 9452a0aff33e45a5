import { Button, Stack, Text } from "@mantine/core";
import { Download, Laptop, Lock, Users } from "lucide-react";
import { ConnectAgent } from "@/domain/ConnectAgent";
import { LookTable } from "@/domain/incidents";
import { MemoryBrowser } from "@/domain/MemoryBrowser";
import { poolName } from "@/domain/pools";
import { useMe } from "@/domain/session";
import { TokenTable } from "@/domain/tokens";
import { ChoiceFilter, FilterBar, useFilters, withFilters } from "@/ui/filters";
import { number } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { Detail, Mono, Snippet } from "@/ui/text";
import { MeFrame } from "./MeFrame";
import { searchMyMemories, useLooksAtMe, useMyMemories, useMyPools, useMyTokens } from "./queries";

export function MachinesPage() {
  const me = useMe();
  const [{ show }] = useFilters("show");
  return (
    <MeFrame>
      <Panel
        flush
        title="My machines"
        description="One token for each CLI on each machine."
        actions={
          <ChoiceFilter
            name="show"
            label="Show"
            choices={[
              ["", "Active tokens"],
              ["all", "All tokens"],
            ]}
          />
        }
      >
        <TokenTable
          query={useMyTokens(show !== "all" || undefined)}
          by="team"
          calls={(token) => withFilters("/me/calls", { tokenId: token.id })}
          mayRevoke
          empty={<Empty icon={Laptop} title="No agent is connected" />}
        />
      </Panel>
      {me.teams.length === 0 ? (
        <Panel title="You are in no team yet">
          <Stack gap="xs">
            <Text size="sm">
              Agents connect to a team. Ask one of its owners for an invitation, or ask an admin to add you. This is
              your id:
            </Text>
            <Snippet label="your id">{me.id ?? ""}</Snippet>
          </Stack>
        </Panel>
      ) : (
        <>
          <Panel title="Connect an agent">
            <ConnectAgent />
          </Panel>
          <Detail>
            To join another team, ask one of its owners for an invitation. Your id is <Mono>{me.id}</Mono>.
          </Detail>
        </>
      )}
    </MeFrame>
  );
}

export function MyMemoriesPage() {
  const { teams } = useMe();
  const [filters] = useFilters("team");
  const team = (teams.find(({ name }) => name === filters.team) ?? teams[0])?.name;
  return (
    <MeFrame>
      {team ? (
        <MyMemories key={team} team={team} />
      ) : (
        <Panel flush>
          <Empty icon={Users} title="You are in no team yet">
            Your private pools belong to the team in which your agents wrote them.
          </Empty>
        </Panel>
      )}
    </MeFrame>
  );
}

function MyMemories({ team }: { team: string }) {
  const { teams } = useMe();
  const [{ pool }] = useFilters("pool");
  const pools = useMyPools(team).data ?? [];
  return (
    <>
      <FilterBar>
        {teams.length > 1 && (
          <ChoiceFilter
            name="team"
            label="Team"
            choices={teams.map(({ name }) => [name, name])}
            fallback={team}
            clears="pool"
          />
        )}
        <ChoiceFilter
          name="pool"
          label="Pool"
          choices={[
            ["", "All my pools"],
            ...pools.map(
              (one) =>
                [
                  one.pool,
                  `${poolName(one.pool)}${one.pool.startsWith("review:") ? ", in review" : ""} (${number(one.documents)})`,
                ] as const,
            ),
          ]}
        />
        {!pool && pools.length > 10 && <Detail>A search covers the 10 pools that you last wrote to.</Detail>}
        <Button
          component="a"
          download
          href={`/api/me/teams/${encodeURIComponent(team)}/export`}
          variant="default"
          ml="auto"
          leftSection={<Download size={15} />}
        >
          Export all
        </Button>
      </FilterBar>
      <MemoryBrowser
        team={team}
        pool={pool}
        isPrivate
        list={useMyMemories(team, pool)}
        search={(query) => searchMyMemories(team, pool, query)}
        empty={
          <Empty icon={Lock} title="No private memories">
            Your agents' transcripts and personal notes appear here. Teammates and owners cannot read them, unless you
            share a passage.
          </Empty>
        }
      />
    </>
  );
}

export function MyLooksPage() {
  return (
    <MeFrame>
      <Panel flush>
        <LookTable query={useLooksAtMe()} by="team" />
      </Panel>
    </MeFrame>
  );
}
