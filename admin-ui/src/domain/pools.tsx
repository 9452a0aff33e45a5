import { Group } from "@mantine/core";
import { GitBranch, Lock, Users } from "lucide-react";
import { Label, Muted } from "@/ui/text";
import { poolPath } from "./paths";
import { useRights } from "./session";

/** Why a tag resolves as it does, by the number of the rule. */
export const RULES: Record<number, string> = {
  1: "With no tag, or the default one, a call uses the member's private user pool.",
  2: "A user tag means the team's user pool if it has one, and otherwise the member's private one.",
  3: "This kind of tag is personal, so it means a private pool of the member's.",
  4: "The team has pinned this tag, or the git remote that it stands for.",
  5: "The member has linked this path tag to a repository.",
  6: "A repository tag means the team's project pool if it has one, and otherwise a shared pool for that repository.",
  7: "A path tag means the team's project pool.",
  8: "Nobody has pinned this tag, so it means a private pool of the member's.",
};

const RULE_NAMES: Record<number, string> = {
  1: "as the default",
  2: "as a user tag",
  3: "as a personal tag",
  4: "by a pin",
  5: "by a link to a repository",
  6: "as a repository tag",
  7: "as a path tag",
  8: "as an unpinned tag",
};

/** Why a tag leads to a pool, in a few words. */
export function RuleName({ rule }: { rule: number }) {
  return <span title={RULES[rule]}>{RULE_NAMES[rule] ?? `by rule ${rule}`}</span>;
}

/** A pool's name without the prefix that gives its kind. */
export function poolName(pool: string) {
  return pool === "private:user" ? "User pool" : pool.replace(/^(review:)?(shared|repository|private:tag):/, "");
}

interface Props {
  pool: string;
  /** False for a member's private side of a shared pool. */
  shared?: boolean;
  /** Leaves it to the icon to mark a private side. */
  brief?: boolean;
  /** Links a shared side to its page in this team. */
  team?: string;
}

export function PoolLabel({ pool, shared, brief, team }: Props) {
  const { sees } = useRights(team);
  const isPrivate = pool.startsWith("private:");
  const isSide = !isPrivate && shared === false;
  const Icon = isPrivate || isSide ? Lock : pool.startsWith("repository:") ? GitBranch : Users;
  return (
    <Group component="span" display="inline-flex" gap={6} wrap="nowrap" style={{ verticalAlign: "bottom" }}>
      <Icon
        size={14}
        color="var(--mantine-color-dimmed)"
        style={{ flex: "none" }}
        role="img"
        aria-label={isPrivate || isSide ? "Private" : "Shared"}
      />
      <Label to={sees ? poolPath(team, pool, shared) : undefined}>{poolName(pool)}</Label>
      {isSide && !brief && <Muted>{pool.startsWith("review:") ? "review" : "private"}&nbsp;side</Muted>}
    </Group>
  );
}
