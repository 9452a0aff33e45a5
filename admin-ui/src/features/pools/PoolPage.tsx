import { Grid, Stack, Text } from "@mantine/core";
import { Building2, Lock, Plus } from "lucide-react";
import { useParams } from "react-router";
import { MemoryBrowser } from "@/domain/MemoryBrowser";
import { AddNote } from "@/domain/notes/AddNote";
import { teamPath } from "@/domain/paths";
import { poolName } from "@/domain/pools";
import { useMe, useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty, Failed, Loaded } from "@/ui/states";
import { Status } from "@/ui/tones";
import { About, HealthPanels } from "./PoolPanels";
import { searchPool, setCompanyPool, usePool, usePoolHealth, usePoolMemories } from "./queries";
import { useView, ViewHeading, ViewTiles } from "./views";

export function PoolPage() {
  const { team, role } = useTeam();
  const { isAdmin } = useMe();
  const { pool = "" } = useParams();
  const query = usePool(team, pool);
  const health = usePoolHealth(team, pool);
  const found = query.data;
  return (
    <Page
      title={poolName(pool)}
      badges={
        <>
          {found?.former && <Status title="No tag writes to it any more">Former</Status>}
          {found?.review && (
            <Status tone="info" title="Members' notes wait for an owner">
              Under review
            </Status>
          )}
          {found?.published && (
            <Status tone="info" title="Other teams may subscribe to it">
              Published
            </Status>
          )}
          {health.data?.company && (
            <Status tone="info" title="Every team is subscribed to it">
              Company pool
            </Status>
          )}
        </>
      }
      description="The shared side. Each member's private side is theirs alone, under My memory."
      parent={{ label: "Pools", to: teamPath(team, "pools") }}
      actions={
        <>
          {isAdmin && health.data && pool.startsWith("shared:") && (
            <CompanyPool team={team} pool={pool} isCompany={health.data.company} />
          )}
          {found && !found.former && role && role !== "reader" && (
            <AddNote
              team={team}
              pools={[pool]}
              label="Add memory"
              title={`Add a memory to ${poolName(pool)}`}
              icon={Plus}
            />
          )}
        </>
      }
    >
      <Loaded query={query}>
        {(about) => (
          <>
            <ViewTiles health={health.data} opens={role !== undefined} />
            <Grid>
              <Grid.Col span={{ base: 12, lg: 8 }}>
                <Stack>
                  {role ? (
                    <Memories key={pool} team={team} pool={pool} />
                  ) : (
                    <Panel flush>
                      <Empty icon={Lock} title="Only members browse a team's memories">
                        You are not in {team}. An admin or owner can add you on its Members page. To follow up a
                        particular memory, use Incidents.
                      </Empty>
                    </Panel>
                  )}
                </Stack>
              </Grid.Col>
              <Grid.Col span={{ base: 12, lg: 4 }}>
                <Stack>
                  {health.isError && (
                    <Panel flush>
                      <Failed error={health.error} retry={() => health.refetch()} />
                    </Panel>
                  )}
                  {health.data && <HealthPanels health={health.data} />}
                  <About pool={about} />
                </Stack>
              </Grid.Col>
            </Grid>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Memories({ team, pool }: { team: string; pool: string }) {
  const { view, empty } = useView();
  return (
    <MemoryBrowser
      team={team}
      pool={pool}
      list={usePoolMemories(team, pool, view)}
      search={(query) => searchPool(team, pool, query)}
      heading={<ViewHeading />}
      empty={<Empty title={empty}>{!view && "Notes that agents save to this pool appear here."}</Empty>}
    />
  );
}

function CompanyPool({ team, pool, isCompany }: { team: string; pool: string; isCompany: boolean }) {
  return (
    <Action
      label={isCompany ? "Withdraw from all teams" : "Share with all teams"}
      look="secondary"
      icon={Building2}
      title={isCompany ? "Withdraw this company pool?" : "Make this a company pool?"}
      done={isCompany ? "It is no longer a company pool." : "It is now a company pool."}
      run={() => setCompanyPool(team, pool, !isCompany)}
    >
      <Text size="sm">
        {isCompany
          ? "Only the teams that subscribe to it in their own policy will still recall it."
          : `Every team's agents, in teams that are made later too, will recall its shared notes in each project. Only ${team} can change them.`}
      </Text>
      {!isCompany && (
        <Text size="sm">
          No other team recalls it while it takes or holds shared transcripts. A team on the local store recalls it only
          if it is on that store too.
        </Text>
      )}
    </Action>
  );
}
