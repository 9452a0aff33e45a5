import { Group } from "@mantine/core";
import { Network, Users } from "lucide-react";
import { handleOf } from "@/domain/people";
import { useTeam } from "@/domain/session";
import { TeamsFileMark } from "@/domain/statuses";
import { FilterBar, TextFilter, useFilters } from "@/ui/filters";
import { sentence } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label } from "@/ui/text";
import { Status } from "@/ui/tones";
import { ChangeRole, IssueToken, RemoveMember } from "./forms";
import { MembersFrame } from "./MembersFrame";
import { useMembers, useRoleRules } from "./queries";

export function MembersPage() {
  const { team, manages } = useTeam();
  const [{ q }] = useFilters("q");
  return (
    <MembersFrame>
      <FilterBar>
        <TextFilter name="q" label="Name or email" />
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="Members"
          query={useMembers(team, q)}
          rowKey={(member) => member.id}
          empty={
            <Empty icon={Users} title={q ? "Nobody matches" : "No members yet"}>
              {!q && "Invite people with a link, or add a service account for CI or a bot."}
            </Empty>
          }
          columns={[
            {
              title: "Member",
              cell: (member) => (
                <>
                  <Label>{member.name}</Label> {member.suspended && <Status tone="bad">Suspended</Status>}
                  <Detail>{member.kind === "person" && <Label>{handleOf(member)}</Label>}</Detail>
                </>
              ),
            },
            { title: "Kind", cell: (member) => sentence(member.kind) },
            {
              title: "Role",
              cell: (member) => (
                <>
                  {sentence(member.role)} {member.fromTeamsFile && <TeamsFileMark />}
                </>
              ),
            },
            manages && {
              title: "Actions",
              kind: "actions",
              cell: (member) => (
                <Group gap={6} justify="flex-end" wrap="nowrap">
                  {member.kind === "serviceAccount" && <IssueToken member={member} />}
                  {!member.fromTeamsFile && <ChangeRole member={member} />}
                  {!member.fromTeamsFile && <RemoveMember member={member} />}
                </Group>
              ),
            },
          ]}
        />
      </Panel>
    </MembersFrame>
  );
}

export function MappingsPage() {
  const { team } = useTeam();
  return (
    <MembersFrame>
      <Panel
        flush
        title="Roles from the teams file"
        description="Whoever matches gets the role when they sign in. Change these in the file."
      >
        <PagedTable
          label="Group mappings"
          query={useRoleRules(team)}
          rowKey={(rule) => [rule.kind, rule.value, rule.role].join()}
          empty={
            <Empty icon={Network} title="No group mappings">
              To give a role to everybody in a group of your identity provider, name the group in the file that
              MEMGATE_TEAMS_FILE points to.
            </Empty>
          }
          columns={[
            { title: "Matches", cell: (rule) => sentence(rule.kind) },
            { title: "Value", cell: (rule) => <Label mono>{rule.value}</Label> },
            { title: "Role", cell: (rule) => sentence(rule.role) },
          ]}
        />
      </Panel>
    </MembersFrame>
  );
}
