import { createContext, use } from "react";
import { useParams } from "react-router";
import type { Me } from "@/api/schema";

export const Session = createContext<Me>({ kind: "person", organisationRoles: [], teams: [], namesakes: [] });

/** Who is signed in. This decides only what is shown: the gateway checks every call itself. */
export function useMe() {
  const me = use(Session);
  const isAdmin = me.organisationRoles.includes("admin");
  const seesAll = isAdmin || me.organisationRoles.includes("auditor");
  return { ...me, isAdmin, seesAll, overseesAny: seesAll || me.teams.some(({ role }) => role === "owner") };
}

export function useRights(team: string | undefined) {
  const me = useMe();
  const role = me.teams.find(({ name }) => name === team)?.role;
  return {
    role,
    /** May change the team. */
    manages: me.isAdmin || role === "owner",
    /** May see what its members do. */
    oversees: me.seesAll || role === "owner",
    sees: me.seesAll || role !== undefined,
  };
}

/** The team that the URL names, and one's rights in it. */
export function useTeam() {
  const { team = "" } = useParams();
  return { team, ...useRights(team) };
}

/** For somebody who manages the team. The gateway refuses a whole purge for one document that the caller may not purge. */
export const mayPurge = (isAdmin: boolean, documents: { shared?: boolean }[]) =>
  isAdmin || documents.every(({ shared }) => shared !== false);
