import { Text } from "@mantine/core";
import { Pin } from "lucide-react";
import type { Policy } from "@/api/schema";
import { useTeamPolicy } from "@/domain/directory";
import { teamPath } from "@/domain/paths";
import { useNaming } from "@/domain/Person";
import { useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { Autocomplete } from "@/ui/fields";
import { FilterBar, TextFilter, useFilters, withFilters } from "@/ui/filters";
import { number, someOf } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Label, Mono, Time } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { PoolsFrame } from "./PoolsFrame";
import { pinTag, useUnpinnedTags } from "./queries";

export function UnpinnedPage() {
  const named = useNaming();
  const { team, manages } = useTeam();
  const [{ q }] = useFilters("q");
  const current = useTeamPolicy(team).data;
  const policy = manages && !current?.managedByTeamsFile && current?.policy;
  return (
    <PoolsFrame>
      {current?.managedByTeamsFile && <Notice>The teams file sets this team's policy, so add pins there.</Notice>}
      <FilterBar>
        <TextFilter name="q" label="Tag" />
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="Unpinned tags"
          query={useUnpinnedTags(team, q)}
          rowKey={({ tag }) => tag}
          empty={
            <Empty icon={Pin} title={q ? "No tag matches" : "No unpinned tags"}>
              {!q &&
                "A tag that no rule shares gives each member a private pool. It shows up here so that you can pin it."}
            </Empty>
          }
          columns={[
            {
              title: "Tag",
              cell: ({ tag, members }) => (
                <Label mono to={withFilters(teamPath(team, "pools", "tester"), { tag, member: members[0]?.id })}>
                  {tag}
                </Label>
              ),
            },
            {
              title: "Used by",
              kind: "prose",
              cell: (tag) => someOf(tag.members.slice(0, 4).map(named), tag.memberCount),
            },
            { title: "Reads", kind: "number", cell: (tag) => number(tag.reads) },
            { title: "Writes", kind: "number", cell: (tag) => number(tag.writes) },
            { title: "Last used", cell: (tag) => <Time value={tag.lastUsedAt} /> },
            !!policy && {
              title: "Actions",
              kind: "actions",
              cell: ({ tag }) => <PinTag team={team} tag={tag} policy={policy} />,
            },
          ]}
        />
      </Panel>
    </PoolsFrame>
  );
}

/** The nearest thing to the tag that can be a pool's name. */
const asPoolName = (tag: string) =>
  (tag.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}._-]*/gu) ?? []).join("-").slice(0, 64);

function PinTag({ team, tag, policy }: { team: string; tag: string; policy: Policy }) {
  const pools = new Set([policy.projectPool ?? [], policy.pins.map(({ pool }) => pool)].flat());
  return (
    <Action
      label="Pin"
      title="Pin this tag"
      icon={Pin}
      done="The tag is pinned."
      run={(field) => pinTag(team, tag, field("pool"))}
    >
      <Text size="sm">
        From now on, notes under <Mono>{tag}</Mono> go to a pool that the whole team reads. What members saved under it
        before stays private, and they still recall it.
      </Text>
      <Autocomplete
        name="pool"
        label="Pool"
        description="An existing pool, or a new name."
        data={[...pools]}
        defaultValue={asPoolName(tag)}
        required
      />
    </Action>
  );
}
