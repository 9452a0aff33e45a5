import { Progress, Text } from "@mantine/core";
import { Truck } from "lucide-react";
import { teamPath } from "@/domain/paths";
import { PoolLabel, poolName } from "@/domain/pools";
import { useMe, useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { Select } from "@/ui/fields";
import { count, number, sentence } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Time } from "@/ui/text";
import { Notice, Status } from "@/ui/tones";
import { ExistingFrame } from "./ExistingFrame";
import { startMove, useAllPools, useMoves, useUpstreams } from "./queries";

const TONES = { moving: "info", done: "good", failed: "bad" } as const;
const ALL = "all";

export function MovesPage() {
  const { team } = useTeam();
  const { isAdmin } = useMe();
  const upstreams = useUpstreams().data ?? [];
  return (
    <ExistingFrame actions={isAdmin && upstreams.length > 0 && <StartMove team={team} upstreams={upstreams} />}>
      <Panel flush>
        <PagedTable
          label="Moves"
          query={useMoves(team)}
          rowKey={({ id }) => id}
          empty={
            <Empty icon={Truck} title="No moves">
              With a Supermemory key configured, an admin can move pools there from the gateway's own database.
            </Empty>
          }
          columns={[
            { title: "Started", cell: ({ createdAt }) => <Time value={createdAt} /> },
            { title: "Pool", cell: ({ pool }) => (pool ? <PoolLabel pool={pool} /> : "All local pools") },
            { title: "To", cell: ({ upstream }) => <Label>{upstream}</Label> },
            {
              title: "Progress",
              cell: ({ parts, remaining }) => (
                <>
                  <Progress
                    aria-label="Progress"
                    miw={140}
                    mb={4}
                    value={100 - (100 * remaining) / Math.max(1, parts)}
                  />
                  <Detail>{`${number(parts - remaining)} of ${count(parts, "write")}`}</Detail>
                </>
              ),
            },
            {
              title: "State",
              cell: ({ state, failed }) => (
                <>
                  <Status tone={TONES[state]}>{sentence(state)}</Status>
                  {failed > 0 && (
                    <Detail>
                      <Label to={teamPath(team, "outbox", "dead-letters")}>{count(failed, "dead letter")}</Label>
                    </Detail>
                  )}
                </>
              ),
            },
          ]}
        />
      </Panel>
    </ExistingFrame>
  );
}

function StartMove({ team, upstreams }: { team: string; upstreams: string[] }) {
  const local = (useAllPools(team).data ?? []).filter(({ store }) => store === "local");
  return (
    <Action
      label="Move to Supermemory"
      verb="Move"
      title="Move to Supermemory"
      icon={Truck}
      look="primary"
      done="The move has started."
      run={(field) =>
        field("pool")
          ? startMove(team, field("upstream"), field("pool") === ALL ? undefined : field("pool"))
          : Promise.reject(new Error("Choose a pool."))
      }
    >
      <Select
        name="pool"
        label="Pool"
        allowDeselect={false}
        placeholder="Choose a pool"
        required
        data={[
          ...local.map(({ pool }) => ({ value: pool, label: poolName(pool) })),
          { value: ALL, label: "All local pools, private ones too" },
        ]}
      />
      <Select name="upstream" label="Upstream" allowDeselect={false} data={upstreams} defaultValue={upstreams[0]} />
      <Notice tone="warning">
        Members' private sides go too, and Supermemory bills for all the text. Until the move is done, recall finds only
        what has arrived. This cannot be undone.
      </Notice>
      <Text size="sm">Change the store in the team's policy as well, or new pools will still be local.</Text>
    </Action>
  );
}
