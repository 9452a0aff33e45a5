import { Button } from "@mantine/core";
import { Database, Download, Lock } from "lucide-react";
import { PoolLabel } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { number } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { LongTable } from "@/ui/Table";
import { ExistingFrame } from "./ExistingFrame";
import { ImportFile } from "./ImportFile";
import { useAllPools } from "./queries";

export function FilesPage() {
  const { team, role } = useTeam();
  return (
    <ExistingFrame actions={role && <ImportFile team={team} />}>
      <Panel title="Shared pools" description="An export is JSON Lines, and holds nobody's private side." flush>
        {role ? <Exports team={team} /> : <Empty icon={Lock} title="Only the team's members export and import" />}
      </Panel>
    </ExistingFrame>
  );
}

function Exports({ team }: { team: string }) {
  const address = (pool: string) => `/api/teams/${encodeURIComponent(team)}/pools/${encodeURIComponent(pool)}/export`;
  return (
    <Loaded query={useAllPools(team)}>
      {(pools) => (
        <LongTable
          label="Pools to export"
          rows={pools}
          rowKey={({ pool }) => pool}
          empty={<Empty icon={Database} title="No shared pools" />}
          columns={[
            { title: "Pool", cell: ({ pool }) => <PoolLabel team={team} pool={pool} /> },
            { title: "Documents", kind: "number", cell: ({ documents }) => number(documents) },
            {
              title: "Actions",
              kind: "actions",
              cell: ({ pool }) => (
                <Button
                  component="a"
                  download
                  href={address(pool)}
                  variant="default"
                  size="compact-sm"
                  fz="xs"
                  leftSection={<Download size={14} />}
                >
                  Export
                </Button>
              ),
            },
          ]}
        />
      )}
    </Loaded>
  );
}
