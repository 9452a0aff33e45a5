import { Box, Group, Stack } from "@mantine/core";
import { FlaskConical } from "lucide-react";
import { MemberSelect } from "@/domain/directory";
import { PoolLabel, RuleName, RULES } from "@/domain/pools";
import { useMe, useTeam } from "@/domain/session";
import { TextFilter, useFilters } from "@/ui/filters";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { Facts, Mono, Muted } from "@/ui/text";
import { Status } from "@/ui/tones";
import { PoolsFrame } from "./PoolsFrame";
import { useResolution } from "./queries";

const SIDES = {
  shared: <Status tone="info">Shared with the team</Status>,
  private: <Status>Private to the member</Status>,
  none: <Status>Not kept</Status>,
  refused: <Status tone="bad">Refused: readers do not write here</Status>,
};

export function TesterPage() {
  const { team, role, oversees } = useTeam();
  const me = useMe();
  const [{ member: chosen, tag }, set] = useFilters("member", "tag");
  const member = (oversees ? chosen : undefined) ?? (role && me.id);
  return (
    <PoolsFrame>
      <Group align="flex-end" gap="xs" maw={760}>
        {oversees && (
          <MemberSelect
            team={team}
            flex="1 1 14rem"
            value={member ?? null}
            onChange={(id) => set({ member: id ?? undefined })}
          />
        )}
        <Box flex="2 1 16rem">
          <TextFilter name="tag" label="Tag" placeholder="Such as main, or repo_widgets__0123456789abcdef" />
        </Box>
      </Group>
      {member ? (
        <Result team={team} member={member} tag={tag} />
      ) : (
        <Panel flush>
          <Empty icon={FlaskConical} title="Choose a member and a tag">
            See which pool their agents get, and by which rule. Nothing is read or written.
          </Empty>
        </Panel>
      )}
    </PoolsFrame>
  );
}

function Result({ team, member, tag }: { team: string; member: string; tag?: string }) {
  return (
    <Panel title="Result">
      <Loaded query={useResolution(team, member, tag)}>
        {(resolution) => (
          <Facts
            of={{
              Tag: <Mono>{resolution.tag}</Mono>,
              Pool: (
                <PoolLabel team={resolution.pool.startsWith("shared:") ? team : undefined} pool={resolution.pool} />
              ),
              [`Rule ${resolution.rule}`]: RULES[resolution.rule],
              Notes: SIDES[resolution.notes],
              Transcripts: SIDES[resolution.transcripts],
              "A recall reads": (
                <Stack gap={4}>
                  {resolution.reads.map(({ pool, rule }) => (
                    <div key={pool}>
                      <PoolLabel pool={pool} />{" "}
                      <Muted>
                        <RuleName rule={rule} />
                      </Muted>
                    </div>
                  ))}
                </Stack>
              ),
            }}
          />
        )}
      </Loaded>
    </Panel>
  );
}
