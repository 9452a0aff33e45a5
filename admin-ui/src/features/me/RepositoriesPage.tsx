import { Group, Text } from "@mantine/core";
import { GitBranch } from "lucide-react";
import type { Repository } from "@/api/schema";
import { useMe } from "@/domain/session";
import { Action } from "@/ui/Action";
import { NativeSelect } from "@/ui/fields";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Detail, Label } from "@/ui/text";
import { Status } from "@/ui/tones";
import { MeFrame } from "./MeFrame";
import { chooseTeam, forgetTeam, useMyRepositories } from "./queries";

export function RepositoriesPage() {
  const { teams } = useMe();
  return (
    <MeFrame>
      <Panel
        flush
        title="Repositories"
        description="In a repository that one of your teams has pinned, your agents work in that team. Where that is in doubt, your notes stay private until you choose."
      >
        <PagedTable
          label="Repositories"
          query={useMyRepositories()}
          rowKey={({ tag }) => tag}
          empty={
            <Empty icon={GitBranch} title="There is nothing to choose">
              {teams.length > 1
                ? "None of your teams has pinned a repository."
                : "This matters only once you are in several teams."}
            </Empty>
          }
          columns={[
            { title: "Repository", cell: ({ name }) => <Label mono>{name}</Label> },
            {
              title: "Pinned by",
              cell: ({ claims }) =>
                claims.map((claim) => (
                  <div key={claim.team}>
                    <Label>{claim.team}</Label>
                    <Detail>{claim.endorsed ? "By an admin or the teams file" : "By an owner"}</Detail>
                  </div>
                )),
            },
            { title: "Your notes go to", kind: "prose", cell: (repository) => <Destination repository={repository} /> },
            { title: "Actions", kind: "actions", cell: (repository) => <Choose repository={repository} /> },
          ]}
        />
      </Panel>
    </MeFrame>
  );
}

function Destination({ repository: { chosen, inDoubt, claims } }: { repository: Repository }) {
  if (chosen) {
    return (
      <>
        <Label>{chosen}</Label>
        <Detail>Your choice</Detail>
      </>
    );
  }
  if (inDoubt) {
    return (
      <>
        <Status tone="warning">Choose a team</Status>
        <Detail>Private, unless the token's home team has pinned it</Detail>
      </>
    );
  }
  return claims.length === 1 ? <Label>{claims[0]?.team}</Label> : "The token's home team";
}

function Choose({ repository: { name, chosen, claims } }: { repository: Repository }) {
  const { teams } = useMe();
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <Action
        label="Choose team"
        verb="Choose"
        title="Whose repository is this?"
        done="Your agents now work in that team there."
        run={(field) => chooseTeam(field("team"), name)}
      >
        <Text size="sm">
          In <Label mono>{name}</Label>, all your agents will recall this team's notes and share yours with it. Notes
          that were kept private so far stay private.
        </Text>
        <NativeSelect
          name="team"
          label="Team"
          data={teams.map((team) => team.name)}
          defaultValue={chosen ?? claims[0]?.team}
        />
      </Action>
      {chosen && (
        <Action
          label="Undo"
          verb="Forget the choice"
          title="Forget your choice?"
          done="The choice is forgotten."
          run={() => forgetTeam(chosen, name)}
        >
          <Text size="sm">The pins will decide again.</Text>
        </Action>
      )}
    </Group>
  );
}
