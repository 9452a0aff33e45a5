import { useQuery } from "@tanstack/react-query";
import { leading } from "@/api/cache";
import { api, body } from "@/api/client";
import { everyPage } from "@/api/paging";

const at = (team: string, id: string) => ({ params: { path: { team, id } } });

/** Every change has all on screen fetched again, which can come before the drawer of a deleted memory has closed. */
const deleted = new Set<string>();

export const useMemory = (team: string, id: string) =>
  useQuery({
    queryKey: ["memory", team, id],
    enabled: () => !deleted.has(id),
    queryFn: () => body(api.GET("/api/teams/{team}/memories/{id}", at(team, id))),
  });

export const useHistory = (team: string, id: string) =>
  useQuery({
    queryKey: ["history", team, id],
    enabled: () => !deleted.has(id),
    queryFn: () => body(api.GET("/api/teams/{team}/memories/{id}/history", at(team, id))),
  });

/** The shared pools that take new notes. */
export const useOpenPools = (team: string) =>
  useQuery({
    queryKey: ["open pools", team],
    queryFn: () =>
      everyPage((cursor) =>
        api.GET("/api/teams/{team}/pools", { params: { path: { team }, query: { cursor, limit: 500 } } }),
      ),
    select: (pages) => pages.flatMap((page) => page.pools).filter(({ former }) => !former),
  });

export const useInboxCount = (team: string | undefined, enabled: boolean) =>
  useQuery({
    queryKey: ["inbox count", team],
    queryFn: leading(["inbox", team], () =>
      body(api.GET("/api/teams/{team}/inbox/count", { params: { path: { team: team ?? "" } } })),
    ),
    select: ({ reviews, flags }: { reviews: number; flags: number }) => reviews + flags,
    enabled: enabled && team !== undefined,
    refetchInterval: 15_000,
  });

export const addNote = (team: string, pool: string, note: { text: string; supersedes?: string; standing?: boolean }) =>
  body(api.POST("/api/teams/{team}/pools/{pool}/memories", { params: { path: { team, pool } }, body: note }));

export const previewNote = (team: string, pool: string, text: string) =>
  body(api.POST("/api/teams/{team}/pools/{pool}/preview", { params: { path: { team, pool } }, body: { text } }));

export const editNote = (team: string, id: string, text: string, version: number) =>
  body(api.PUT("/api/teams/{team}/memories/{id}", { ...at(team, id), body: { text, version } }));

export const restoreNote = (team: string, id: string, earlier: number, version: number) =>
  body(api.POST("/api/teams/{team}/memories/{id}/restore", { ...at(team, id), body: { earlier, version } }));

export const flagNote = (team: string, id: string, kind: "wrong" | "stale", reason: string) =>
  api.POST("/api/teams/{team}/memories/{id}/flags", { ...at(team, id), body: { kind, reason } });

export const setStanding = (team: string, id: string, standing: boolean) =>
  standing
    ? api.PUT("/api/teams/{team}/memories/{id}/standing", at(team, id))
    : api.DELETE("/api/teams/{team}/memories/{id}/standing", at(team, id));

export const deleteMemory = (team: string, id: string) =>
  api.DELETE("/api/teams/{team}/memories/{id}", at(team, id)).then(() => deleted.add(id));

export const useSubscriptions = (team: string) =>
  useQuery({
    queryKey: ["subscriptions", team],
    queryFn: () => body(api.GET("/api/teams/{team}/subscriptions", { params: { path: { team } } })),
  });
