import { SHORT_ID } from "@/ui/format";
import { Label, Muted } from "@/ui/text";
import { auditPath } from "./paths";
import { handleAmong, nameAmong } from "./people";
import { useMe, useRights } from "./session";

interface Props {
  /** Most replies name a member by these two fields. */
  of: { memberId?: string | null; member?: string | null };
  /** Links to what they did in this team, for a viewer who may see that. */
  team?: string;
}

/** A member's name, with their email or the start of their id where somebody else has that name too. */
export function Person({ of: { memberId, member }, team }: Props) {
  const handle = handleAmong(useMe().namesakes, memberId);
  const { oversees } = useRights(team);
  const to = team && memberId && oversees ? auditPath({ team, member: memberId }) : undefined;
  return (
    <span style={{ whiteSpace: "normal" }}>
      <Label to={to}>{member ?? memberId?.slice(0, SHORT_ID)}</Label>
      {member && handle && (
        <Muted>
          {" "}
          <Label>{`(${handle})`}</Label>
        </Muted>
      )}
    </span>
  );
}

/** The same in plain text, for a title or a sentence. */
export function useNaming() {
  const { namesakes } = useMe();
  return (person: { id: string; name: string }) => nameAmong(namesakes, person);
}
