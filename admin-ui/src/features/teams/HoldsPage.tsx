import { Group, Text } from "@mantine/core";
import { Archive, Scale } from "lucide-react";
import type { Hold } from "@/api/schema";
import { personChoice, useAllTeams } from "@/domain/directory";
import { DocumentLink } from "@/domain/documents";
import { Person } from "@/domain/Person";
import { useMe } from "@/domain/session";
import { Action } from "@/ui/Action";
import { NativeSelect, Select, TextInput } from "@/ui/fields";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label, Time } from "@/ui/text";
import { holdPerson, holdTeam, liftHold, useAllPeople, useHolds, usePreserved } from "./queries";

export function HoldsPage() {
  const { id, isAdmin } = useMe();
  return (
    <Page
      title="Legal holds"
      description="A hold stops expiry, purges and erasure. What is deleted or edited under one is hidden, and kept until it is lifted."
    >
      <Panel
        flush
        title="In force"
        actions={
          isAdmin && (
            <Group gap="xs">
              <HoldTeam />
              <HoldPerson />
            </Group>
          )
        }
      >
        <PagedTable
          label="Legal holds"
          query={useHolds()}
          rowKey={(hold) => hold.team ?? hold.personId ?? ""}
          empty={<Empty icon={Scale} title="No legal holds" />}
          columns={[
            {
              title: "On",
              cell: (hold) => (
                <>
                  {hold.team ? (
                    <Label>{hold.team}</Label>
                  ) : (
                    <Person of={{ memberId: hold.personId, member: hold.person }} />
                  )}
                  <Detail>{hold.team ? "Team" : "Person"}</Detail>
                </>
              ),
            },
            { title: "Reason", kind: "prose", cell: (hold) => <bdi>{hold.reason}</bdi> },
            { title: "Placed", cell: (hold) => <Time value={hold.createdAt} /> },
            isAdmin && {
              title: "Actions",
              kind: "actions",
              cell: (hold) =>
                hold.personId === id ? <Detail>Only another admin can lift this</Detail> : <Lift hold={hold} />,
            },
          ]}
        />
      </Panel>
      <Panel
        flush
        title="Preserved text"
        description="An admin can open a document to read what was deleted or replaced."
      >
        <PagedTable
          label="Preserved documents"
          query={usePreserved()}
          rowKey={(document) => document.id}
          empty={<Empty icon={Archive} title="No deleted text is being kept" />}
          columns={[
            {
              title: "Document",
              cell: ({ team, id }) => <DocumentLink team={team} id={id} />,
            },
            {
              title: "Team",
              cell: ({ team, shared }) => (
                <>
                  <Label>{team}</Label>
                  <Detail>{shared ? "Shared" : "Private"}</Detail>
                </>
              ),
            },
            { title: "Author", cell: (document) => <Person of={document} team={document.team} /> },
            {
              title: "Deleted",
              cell: ({ deletedAt }) => (deletedAt ? <Time value={deletedAt} /> : "No: it was changed"),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

function HoldTeam() {
  const teams = useAllTeams().data ?? [];
  return (
    <Action
      label="Hold a team"
      verb="Place hold"
      title="Place a legal hold on a team"
      look="secondary"
      done="The hold is in force."
      run={(field) => holdTeam(field("team"), field("reason"))}
    >
      <NativeSelect name="team" label="Team" data={teams.map(({ name }) => name)} required />
      <Reason description="The team's owners can read it in their audit log." />
    </Action>
  );
}

function HoldPerson() {
  const people = useAllPeople().data ?? [];
  return (
    <Action
      label="Hold a person"
      verb="Place hold"
      title="Place a legal hold on a person"
      look="secondary"
      done="The hold is in force."
      run={(field) => holdPerson(field("person"), field("reason"))}
    >
      <Select
        name="person"
        label="Person"
        description="It covers all that they write, in every team."
        data={people.map(personChoice)}
        searchable
        required
      />
      <Reason description="Only admins and auditors can read it." />
    </Action>
  );
}

function Reason({ description }: { description: string }) {
  return (
    <TextInput
      name="reason"
      label="Reason"
      description={`${description} If a hold is in force already, this replaces its reason, so name both cases.`}
      required
      maxLength={500}
    />
  );
}

function Lift({ hold }: { hold: Hold }) {
  return (
    <Action
      label="Lift"
      title={`Lift the hold on ${hold.team ?? hold.person}?`}
      destructive
      done="The hold is lifted."
      run={() => liftHold(hold)}
    >
      <Text size="sm">What only this hold has preserved, or kept from expiring, is then deleted for good.</Text>
    </Action>
  );
}
