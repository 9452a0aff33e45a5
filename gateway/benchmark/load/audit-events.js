import { createHash, randomUUID } from "node:crypto";
import { times } from "../population.js";

export const TEAMS = 20;
const TOKENS_PER_TEAM = 45;
const OLDER_DOCUMENTS_PER_TEAM = 500;
export const FAVOURITES_PER_TEAM = 20;

/** @param {number} bound */
const draw = (bound) => Math.floor(Math.random() * bound);

/** As random as a real id, and the same for the same name. @param {string} name */
const idOf = (name) => createHash("sha256").update(name).digest("base64").replace(/[+/]/g, "").slice(0, 22);

/**
 * Gives events of 300 members with three tokens each, without their ids and times. Of the calls, 60 % are searches that
 * return a recent document, an older one and a favourite; 25 % are profiles, 13 % writes and 2 % refusals.
 * @param {{ sideId: number, older: string[], favourites: string[] }} real The first team's side, and documents on it.
 */
export function companyEvents(real) {
  const teams = times(TEAMS, (team) => ({
    id: randomUUID(),
    older: times(OLDER_DOCUMENTS_PER_TEAM, (n) => (team === 0 && real.older[n]) || idOf(`older ${team} ${n}`)),
    favourites: team === 0 ? real.favourites : times(FAVOURITES_PER_TEAM, (n) => idOf(`favourite ${team} ${n}`)),
    tag: `repo_app${team}__${randomUUID().replaceAll("-", "").slice(-16)}`,
  }));
  const memberIds = times((TEAMS * TOKENS_PER_TEAM) / 3, () => randomUUID());
  const callers = times(TEAMS * TOKENS_PER_TEAM, (token) => {
    const team = Math.floor(token / TOKENS_PER_TEAM);
    const member = Math.floor(token / 3);
    // Odd teams never use Cursor, which gives two common terms that never meet.
    const cli = ["claude-code", "codex", team % 2 === 0 ? "cursor" : "opencode"][token % 3];
    return {
      source: cli,
      clientVersion: "Supermemory/JS 4.25.4",
      address: `10.0.${team}.${member % 250}`,
      teamId: teams[team].id,
      team: `team-${team}`,
      memberId: memberIds[member],
      member: `member-${member}`,
      tokenId: randomUUID(),
      cli,
      machine: `machine-${member}`,
    };
  });

  return (/** @type {number} */ index) => {
    const token = draw(callers.length);
    const team = Math.floor(token / TOKENS_PER_TEAM);
    const { tag, older, favourites } = teams[team];
    const sideId = real.sideId + team;
    const recent = idOf(`recent ${team} ${Math.floor(index / 200) + draw(50)}`);
    const kind = draw(100);
    return {
      ...callers[token],
      action: kind < 60 || kind >= 98 ? "memory.search" : kind < 85 ? "memory.profile" : "document.add",
      outcome: kind < 98 ? "ok" : "rate_limited",
      policyVersion: 1,
      pools: [{ tag, rule: 6, pool: `repository:${tag}`, shared: true, sideId }],
      ...(kind >= 85 && kind < 98 && { changed: [recent] }),
      ...(kind < 60 && { returned: [recent, older[draw(older.length)], favourites[draw(favourites.length)]] }),
      ...(kind >= 60 && kind < 85 && { unattributedSides: [sideId] }),
      sourceCli: callers[token].cli,
    };
  };
}
