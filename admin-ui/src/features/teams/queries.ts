import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { everyPage, usePages } from "@/api/paging";
import type { Erasure, Hold, JobRuleInput, OrganisationRole, Role, TokenAccess } from "@/api/schema";

export const useTeams = () =>
  usePages(
    ["teams"],
    (cursor) => api.GET("/api/teams", { params: { query: { cursor } } }),
    (page) => page.teams,
  );

export const usePeople = (q?: string) =>
  usePages(
    ["people", q],
    (cursor) => api.GET("/api/people", { params: { query: { cursor, q } } }),
    (page) => page.people,
  );

export const useAllPeople = () =>
  useQuery({
    queryKey: ["all people"],
    queryFn: () => everyPage((cursor) => api.GET("/api/people", { params: { query: { cursor, limit: 500 } } })),
    select: (pages) => pages.flatMap((page) => page.people).filter((person) => !person.erased),
  });

export const useMembers = (team: string, q?: string) =>
  usePages(
    ["members", team, q],
    (cursor) => api.GET("/api/teams/{team}/members", { params: { path: { team }, query: { cursor, q } } }),
    (page) => page.members,
  );

export const useRoleRules = (team: string) =>
  usePages(
    ["role rules", team],
    (cursor) => api.GET("/api/teams/{team}/role-rules", { params: { path: { team }, query: { cursor } } }),
    (page) => page.rules,
  );

export const useInvitations = (team: string) =>
  usePages(
    ["invitations", team],
    (cursor) => api.GET("/api/teams/{team}/invitations", { params: { path: { team }, query: { cursor } } }),
    (page) => page.invitations,
  );

export const putMember = (team: string, id: string, role: Role) =>
  api.PUT("/api/teams/{team}/members/{id}", { params: { path: { team, id } }, body: { role } });

export const removeMember = (team: string, id: string) =>
  api.DELETE("/api/teams/{team}/members/{id}", { params: { path: { team, id } } });

export const addServiceAccount = (team: string, name: string, role: Role) =>
  api.PUT("/api/teams/{team}/service-accounts/{name}", {
    params: { path: { team, name } },
    body: { role, ifAbsent: true },
  });

export const issueToken = (
  team: string,
  name: string,
  terms: { cli: string; machine: string; access: TokenAccess; expiresIn?: string },
) =>
  body(api.POST("/api/teams/{team}/service-accounts/{name}/tokens", { params: { path: { team, name } }, body: terms }));

export const invite = (team: string, role: Role, label?: string) =>
  body(api.POST("/api/teams/{team}/invitations", { params: { path: { team } }, body: { role, label } }));

export const withdrawInvitation = (team: string, id: string) =>
  api.DELETE("/api/teams/{team}/invitations/{id}", { params: { path: { team, id } } });

export const putOrganisationRoles = (id: string, roles: OrganisationRole[]) =>
  api.PUT("/api/people/{id}/roles", { params: { path: { id } }, body: { roles } });

export const suspend = (id: string) => api.PUT("/api/people/{id}/suspension", { params: { path: { id } } });

export const reinstate = (id: string) => api.DELETE("/api/people/{id}/suspension", { params: { path: { id } } });

export const erase = (id: string, reason: string, sharedMemories: Erasure["sharedMemories"]) =>
  api.PUT("/api/people/{id}/erasure", { params: { path: { id } }, body: { reason, sharedMemories } });

export const useErasure = (id: string) =>
  useQuery({
    queryKey: ["erasure", id],
    queryFn: () => body(api.GET("/api/people/{id}/erasure", { params: { path: { id } } })),
    refetchInterval: ({ state }) => state.data?.state === "erasing" && 3000,
  });

export const getHandover = (id: string) => body(api.GET("/api/people/{id}/handover", { params: { path: { id } } }));

export const useHandover = (id: string) =>
  useQuery({ queryKey: ["handover", id], queryFn: () => getHandover(id), gcTime: 0 });

export const useJobRules = (team: string) =>
  usePages(
    ["job rules", team],
    (cursor) => api.GET("/api/teams/{team}/job-rules", { params: { path: { team }, query: { cursor } } }),
    (page) => page.rules,
  );

export const addJobRule = (team: string, name: string, rule: JobRuleInput) =>
  api.POST("/api/teams/{team}/service-accounts/{name}/job-rules", { params: { path: { team, name } }, body: rule });

export const removeJobRule = (team: string, id: string) =>
  api.DELETE("/api/teams/{team}/job-rules/{id}", { params: { path: { team, id } } });

export const useHolds = () =>
  usePages(
    ["holds"],
    (cursor) => api.GET("/api/holds", { params: { query: { cursor } } }),
    (page) => page.holds,
  );

export const usePreserved = () =>
  usePages(
    ["preserved documents"],
    (cursor) => api.GET("/api/holds/documents", { params: { query: { cursor } } }),
    (page) => page.documents,
  );

export const holdTeam = (team: string, reason: string) =>
  api.PUT("/api/teams/{team}/hold", { params: { path: { team } }, body: { reason } });

export const holdPerson = (id: string, reason: string) =>
  api.PUT("/api/people/{id}/hold", { params: { path: { id } }, body: { reason } });

export const liftHold = ({ team, personId }: Hold) =>
  team === null
    ? api.DELETE("/api/people/{id}/hold", { params: { path: { id: personId ?? "" } } })
    : api.DELETE("/api/teams/{team}/hold", { params: { path: { team } } });
