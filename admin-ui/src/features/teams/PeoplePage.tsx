import { Checkbox, Group, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { SearchX } from "lucide-react";
import { body } from "@/api/client";
import type { Person } from "@/api/schema";
import { auditPath } from "@/domain/paths";
import { nameInFull } from "@/domain/people";
import { useMe } from "@/domain/session";
import { Action } from "@/ui/Action";
import { FilterBar, TextFilter, useFilters } from "@/ui/filters";
import { sentence } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Muted } from "@/ui/text";
import { Status } from "@/ui/tones";
import { HandOver, handOver, HandoverFields } from "./handover";
import { EraseAgain, ErasePerson, ErasureState, ExportPerson } from "./personalData";
import { putOrganisationRoles, reinstate, suspend, usePeople } from "./queries";

const ROLES = [
  ["admin", "Runs every team, and may look into private pools during an incident."],
  ["auditor", "Sees every team and the whole audit log, but reads no memories and changes nothing."],
] as const;

export function PeoplePage() {
  const me = useMe();
  const [{ q }] = useFilters("q");
  return (
    <Page title="People" description="Everybody who has signed in, with their roles across the organisation.">
      <FilterBar>
        <TextFilter name="q" label="Name or email" />
      </FilterBar>
      <Panel flush>
        <PagedTable
          label="People"
          query={usePeople(q)}
          rowKey={(person) => person.id}
          empty={<Empty icon={SearchX} title="Nobody matches" />}
          columns={[
            {
              title: "Person",
              cell: (person) => (
                <>
                  <Label to={auditPath({ member: person.id })}>{person.name}</Label>
                  <Detail>
                    <Label mono={!person.email}>{person.email ?? person.id}</Label>
                  </Detail>
                </>
              ),
            },
            {
              title: "Organisation roles",
              cell: (person) => <Label>{person.organisationRoles.map(sentence).join(", ")}</Label>,
            },
            {
              title: "Teams",
              kind: "prose",
              cell: ({ teams }) => teams.map(({ name, role }) => `${name} (${role})`).join(", ") || <Muted>None</Muted>,
            },
            {
              title: "State",
              cell: (person) => (
                <>
                  <Standing person={person} />
                  <Detail>{person.provisioned && "Follows the directory"}</Detail>
                </>
              ),
            },
            me.isAdmin && {
              title: "Actions",
              kind: "actions",
              cell: (person) => <PersonActions person={person} isSelf={person.id === me.id} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

function Standing({ person }: { person: Person }) {
  if (person.erased) {
    return <ErasureState person={person} />;
  }
  if (person.deactivated) {
    return (
      <Status tone="bad" title="The directory deactivated or deleted them, over SCIM">
        Deactivated
      </Status>
    );
  }
  if (person.suspended) {
    return <Status tone="bad">Suspended</Status>;
  }
  return person.lapsed ? (
    <Status tone="warning" title="The identity provider no longer vouches for them. Signing in again mends it">
      Lapsed
    </Status>
  ) : (
    <Status tone="good">Active</Status>
  );
}

const isBuiltIn = ({ issuer, subject }: Person) => issuer === "memgate" && subject === "administrator";

/** A role that the teams file gives, by name or through a group, outlasts the save. */
async function saveRoles(person: Person, roles: Person["organisationRoles"]) {
  const { organisationRoles } = await body(putOrganisationRoles(person.id, roles));
  const kept = organisationRoles.filter((role) => !roles.includes(role));
  notifications.show(
    kept.length === 0
      ? { color: "teal", message: "The roles are saved." }
      : {
          color: "yellow",
          autoClose: false,
          message: `They are still ${kept.join(" and ")}, because the teams file says so. Change that file, or the group that it names.`,
        },
  );
}

function PersonActions({ person, isSelf }: { person: Person; isSelf: boolean }) {
  if (person.erased) {
    return (
      <Group gap={6} justify="flex-end" wrap="nowrap">
        <HandOver person={person} />
        <EraseAgain person={person} />
      </Group>
    );
  }
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      {(person.suspended || person.lapsed) && <HandOver person={person} />}
      {person.suspended && (
        <Action
          label="Reinstate"
          title={`Reinstate ${nameInFull(person)}?`}
          done="They are reinstated."
          run={() => reinstate(person.id)}
        >
          <Text size="sm">They can sign in again, and their tokens work again unless revoked.</Text>
          {person.deactivated && (
            <Text size="sm">
              The directory deactivated them. Activate them there, since this works only once SCIM is turned off.
            </Text>
          )}
        </Action>
      )}
      {!person.suspended && !isSelf && (
        <Action
          label="Suspend"
          title={`Suspend ${nameInFull(person)}?`}
          destructive
          done="They are suspended."
          run={(field) => handOver(person, field, () => suspend(person.id))}
        >
          <Text size="sm">They are signed out, and all their tokens stop working until you reinstate them.</Text>
          <HandoverFields person={person} />
        </Action>
      )}
      <Action
        label="Roles"
        verb="Save"
        title={`Organisation roles of ${nameInFull(person)}`}
        run={(field) =>
          saveRoles(
            person,
            ROLES.map(([role]) => role).filter((role) => field(role)),
          )
        }
      >
        {ROLES.map(([role, meaning]) => (
          <Checkbox
            key={role}
            name={role}
            label={sentence(role)}
            description={meaning}
            defaultChecked={person.organisationRoles.includes(role)}
          />
        ))}
      </Action>
      <ExportPerson person={person} />
      {!isSelf && !isBuiltIn(person) && <ErasePerson person={person} />}
    </Group>
  );
}
