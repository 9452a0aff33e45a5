import { Text } from "@mantine/core";
import { Link } from "lucide-react";
import type { Member, Role, TokenAccess } from "@/api/schema";
import { personChoice, ROLES } from "@/domain/directory";
import { HANDLE } from "@/domain/NewTeam";
import { useNaming } from "@/domain/Person";
import { useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { Autocomplete, NativeSelect, Select, TextInput } from "@/ui/fields";
import { Snippet, Time } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { addServiceAccount, invite, issueToken, putMember, removeMember, useAllPeople } from "./queries";

const CLIS = ["claude-code", "codex", "cursor", "dsh", "omp", "openclaw", "opencode"];

function RoleField({ role = "member" }: { role?: Role }) {
  return <NativeSelect name="role" label="Role" data={ROLES} defaultValue={role} />;
}

export function Invite() {
  const { team } = useTeam();
  return (
    <Action
      label="Invite"
      verb="Make a link"
      title={`Invite somebody to ${team}`}
      look="primary"
      icon={Link}
      run={(field) => invite(team, field("role") as Role, field("label") || undefined)}
      result={({ url = "", expiresAt }) => (
        <>
          <Text size="sm">
            Send this link to one person. It works once, expires <Time value={expiresAt} />, and is not shown again.
          </Text>
          <Snippet label="the link">{url}</Snippet>{" "}
        </>
      )}
    >
      {" "}
      <TextInput
        name="label"
        label="Label"
        description="Optional. It tells this invitation from the others in the list."
        maxLength={100}
        autoComplete="off"
      />{" "}
      <RoleField />
    </Action>
  );
}

/** For admins. An owner invites instead, so that nobody finds themselves in a team unasked. */
export function AddPerson() {
  const { team } = useTeam();

  return (
    <Action
      label="Add person"
      title="Add somebody who has signed in"
      look="secondary"
      done="They are in the team."
      run={(field) => putMember(team, field("id"), field("role") as Role)}
    >
      <PersonField team={team} />
      <RoleField />
    </Action>
  );
}

function PersonField({ team }: { team: string }) {
  const people = useAllPeople();
  return (
    <Select
      name="id"
      label="Person"
      nothingFoundMessage="Nobody else has signed in by that name"
      searchable
      required
      limit={50}
      data={people.data?.filter(({ teams }) => teams.every(({ name }) => name !== team)).map(personChoice)}
      error={people.error?.message}
    />
  );
}

export function AddServiceAccount() {
  const { team } = useTeam();
  return (
    <Action
      label="Add service account"
      verb="Add"
      title="Add a service account"
      look="secondary"
      done="The service account is in the team."
      run={(field) => addServiceAccount(team, field("name"), field("role") as Role)}
    >
      <TextInput
        name="name"
        label="Name"
        description="For CI or a bot. Issue it a token afterwards."
        data-autofocus
        {...HANDLE}
      />
      <RoleField />
    </Action>
  );
}

export function ChangeRole({ member }: { member: Member }) {
  const named = useNaming();
  const { team } = useTeam();
  return (
    <Action
      label="Change role"
      verb="Save"
      title={`Role of ${named(member)}`}
      done="The role is saved."
      run={(field) => putMember(team, member.id, field("role") as Role)}
    >
      <RoleField role={member.role} />
    </Action>
  );
}

export function RemoveMember({ member }: { member: Member }) {
  const named = useNaming();
  const { team } = useTeam();
  return (
    <Action
      label="Remove"
      title={`Remove ${named(member)}?`}
      destructive
      done="The member is removed."
      run={() => removeMember(team, member.id)}
    >
      <Text size="sm">
        They lose the team's pools, and their tokens for it are revoked for good. What they wrote is kept.
      </Text>
    </Action>
  );
}

export function IssueToken({ member }: { member: Member }) {
  const { team } = useTeam();
  return (
    <Action
      label="Issue token"
      title={`A token for ${member.name}`}
      run={(field) =>
        issueToken(team, member.name, {
          cli: field("cli"),
          machine: field("machine"),
          access: field("access") as TokenAccess,
          expiresIn: field("expiresIn") || undefined,
        })
      }
      result={({ token, expiresAt }) => (
        <>
          <Notice tone="warning">
            Copy it now: it is not shown again. It expires <Time value={expiresAt} />.
          </Notice>
          <Snippet label="the token">{token}</Snippet>
        </>
      )}
    >
      <TextInput name="machine" label="Machine" placeholder="build-01" required data-autofocus />
      <Autocomplete name="cli" label="CLI" placeholder="codex" data={CLIS} required />
      <NativeSelect
        name="access"
        label="Access"
        data={[
          { value: "write", label: "All that its role allows" },
          { value: "recall", label: "Recall only: it saves and changes nothing" },
        ]}
      />
      <TextInput
        name="expiresIn"
        label="Expires in"
        description="Such as 15m, 12h or 7d. Leave it empty for a token that lasts as usual and can be renewed."
      />
    </Action>
  );
}
