import { Eye } from "lucide-react";
import { MemberSelect } from "@/domain/directory";
import { LookTable, ReasonField } from "@/domain/incidents";
import { useMe, useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { TextInput } from "@/ui/fields";
import { Panel } from "@/ui/Panel";
import { Notice } from "@/ui/tones";
import { IncidentsFrame } from "./parts";
import { searchPrivate, useLooks } from "./queries";
import { Matches } from "./TracePage";

export function LooksPage() {
  const { team } = useTeam();
  const { isAdmin } = useMe();
  return (
    <IncidentsFrame
      actions={
        isAdmin && (
          <Action
            label="Search private pools"
            verb="Search"
            title="Search a member's private pools"
            look="secondary"
            icon={Eye}
            run={(field) =>
              searchPrivate(team, { memberId: field("member"), text: field("text"), reason: field("reason") })
            }
            result={(trace) => <Matches trace={trace} />}
          >
            <Notice tone="warning">The member will see that you looked, and why.</Notice>
            <ReasonField />
            <MemberSelect team={team} name="member" required />
            <TextInput name="text" label="Sentence" autoComplete="off" required />
          </Action>
        )
      }
    >
      <Panel flush>
        <LookTable query={useLooks(team)} by="member" />
      </Panel>
    </IncidentsFrame>
  );
}
