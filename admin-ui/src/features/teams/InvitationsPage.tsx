import { Text } from "@mantine/core";
import { MailPlus } from "lucide-react";
import { useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { sentence, SHORT_ID } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Label, Mono, Time } from "@/ui/text";
import { MembersFrame } from "./MembersFrame";
import { useInvitations, withdrawInvitation } from "./queries";

export function InvitationsPage() {
  const { team, manages } = useTeam();
  return (
    <MembersFrame>
      <Panel flush>
        <PagedTable
          label="Invitations"
          query={useInvitations(team)}
          rowKey={(invitation) => invitation.id}
          empty={
            <Empty icon={MailPlus} title="No open invitations">
              An invitation is a link with which one person joins the team.
            </Empty>
          }
          columns={[
            {
              title: "Invitation",
              cell: ({ id, label }) => (label ? <Label>{label}</Label> : <Mono>{id.slice(0, SHORT_ID)}</Mono>),
            },
            { title: "Role", cell: ({ role }) => sentence(role) },
            { title: "Expires", cell: ({ expiresAt }) => <Time value={expiresAt} /> },
            manages && {
              title: "Actions",
              kind: "actions",
              cell: ({ id }) => (
                <Action
                  label="Withdraw"
                  title="Withdraw this invitation?"
                  destructive
                  done="The invitation is withdrawn."
                  run={() => withdrawInvitation(team, id)}
                >
                  <Text size="sm">Its link stops working.</Text>
                </Action>
              ),
            },
          ]}
        />
      </Panel>
    </MembersFrame>
  );
}
