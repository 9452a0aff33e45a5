import { Text } from "@mantine/core";
import { Workflow } from "lucide-react";
import type { JobRule, TokenAccess } from "@/api/schema";
import { useAllMembers } from "@/domain/directory";
import { Person } from "@/domain/Person";
import { useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { NativeSelect, TextInput } from "@/ui/fields";
import { count } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Muted, Time } from "@/ui/text";
import { MembersFrame } from "./MembersFrame";
import { addJobRule, removeJobRule, useJobRules } from "./queries";

const PLATFORMS = { github: "GitHub Actions", gitlab: "GitLab" };

const ACCESS = { recall: "Recall only", write: "Recall and write" };

const choices = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }));

export function JobRulesPage() {
  const { team, manages } = useTeam();
  return (
    <MembersFrame>
      <Panel
        flush
        title="CI jobs that may act as a service account"
        description="A job trades its platform's token for a short-lived one, so no secret is stored. A job for a pull request never writes."
        actions={manages && <AddJobRule />}
      >
        <PagedTable
          label="CI rules"
          query={useJobRules(team)}
          rowKey={(rule) => rule.id}
          empty={<Empty icon={Workflow} title="No CI rules" />}
          columns={[
            { title: "Service account", cell: (rule) => <Label>{rule.serviceAccount}</Label> },
            {
              title: "Repository",
              cell: (rule) => (
                <>
                  <Label mono>{rule.repositoryId}</Label>
                  <Detail>{PLATFORMS[rule.platform]}</Detail>
                </>
              ),
            },
            {
              title: "Branch or tag",
              cell: (rule) => (rule.ref ? <Label mono>{rule.ref}</Label> : <Muted>Any</Muted>),
            },
            {
              title: "Token",
              cell: (rule) => (
                <>
                  {ACCESS[rule.access]}
                  <Detail>For {count(Math.ceil(rule.lifetimeSeconds / 60), "minute")}</Detail>
                </>
              ),
            },
            {
              title: "Made by",
              cell: (rule) => (
                <>
                  <Person of={{ memberId: rule.issuedById, member: rule.issuedBy ?? "The admin token" }} team={team} />
                  <Detail>
                    <Time value={rule.createdAt} />
                  </Detail>
                </>
              ),
            },
            manages && { title: "Actions", kind: "actions", cell: (rule) => <RemoveJobRule rule={rule} /> },
          ]}
        />
      </Panel>
    </MembersFrame>
  );
}

function AddJobRule() {
  const { team } = useTeam();
  const accounts = useAllMembers(team).data?.filter(({ kind }) => kind === "serviceAccount") ?? [];
  return (
    <Action
      label="Add rule"
      verb="Add"
      title="Let a repository's jobs in"
      look="secondary"
      done="The rule is added."
      run={(field) =>
        addJobRule(team, field("account"), {
          platform: field("platform") as JobRule["platform"],
          repositoryId: field("repositoryId"),
          ref: field("ref") || undefined,
          access: field("access") as TokenAccess,
        })
      }
    >
      <NativeSelect
        name="account"
        label="Service account"
        description={accounts.length === 0 && "The team has none yet. Add one first."}
        data={accounts.map(({ name }) => name)}
        required
      />
      <NativeSelect name="platform" label="Platform" data={choices(PLATFORMS)} />
      <TextInput
        name="repositoryId"
        label="Repository or project id"
        description="Its number, since a name can pass to somebody else. Whoever can run a job there can recall the team's memory."
        required
      />
      <NativeSelect name="access" label="Access" data={choices(ACCESS)} />
      <TextInput
        name="ref"
        label="Branch or tag"
        description="Needed for writing. Empty means any."
        placeholder="refs/heads/main"
      />
    </Action>
  );
}

function RemoveJobRule({ rule }: { rule: JobRule }) {
  return (
    <Action
      label="Remove"
      title="Remove this rule?"
      destructive
      done="The rule is removed."
      run={() => removeJobRule(rule.team, rule.id)}
    >
      <Text size="sm">
        It gives jobs no more tokens. Those that it has given work until they expire or you revoke them.
      </Text>
    </Action>
  );
}
