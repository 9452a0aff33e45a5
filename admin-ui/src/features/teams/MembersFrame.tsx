import type { ReactNode } from "react";
import { useTeamPolicy } from "@/domain/directory";
import { teamPath } from "@/domain/paths";
import { useMe, useTeam } from "@/domain/session";
import { TeamsFileMark } from "@/domain/statuses";
import { Page } from "@/ui/Page";
import { AddPerson, AddServiceAccount, Invite } from "./forms";

export function MembersFrame({ children }: { children: ReactNode }) {
  const { team, manages, oversees } = useTeam();
  const { isAdmin } = useMe();
  const isManaged = useTeamPolicy(team).data?.managedByTeamsFile;
  return (
    <Page
      title="Members"
      badges={isManaged && <TeamsFileMark />}
      description={`The people and service accounts of ${team}.`}
      actions={
        manages && (
          <>
            <AddServiceAccount />
            {isAdmin && <AddPerson />}
            <Invite />
          </>
        )
      }
      tabs={
        oversees && [
          { label: "Members", to: teamPath(team, "members") },
          { label: "Invitations", to: teamPath(team, "members", "invitations") },
          { label: "Group mappings", to: teamPath(team, "members", "mappings") },
          { label: "CI jobs", to: teamPath(team, "members", "jobs") },
        ]
      }
    >
      {children}
    </Page>
  );
}
