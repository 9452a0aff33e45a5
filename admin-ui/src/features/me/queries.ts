import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { everyPage, usePages } from "@/api/paging";
import { isArriving } from "@/domain/MemoryBrowser";

export const useMyTokens = (active?: true) =>
  usePages(
    ["my tokens", active],
    (cursor) => api.GET("/api/me/tokens", { params: { query: { cursor, active } } }),
    (page) => page.tokens,
  );

export const useMyCalls = (filters: { team?: string; tokenId?: string; action?: string }) =>
  usePages(
    ["my calls", filters],
    (cursor) => api.GET("/api/me/calls", { params: { query: { cursor, ...filters } } }),
    (page) => page.calls,
  );

export const useMyPools = (team: string) =>
  useQuery({
    queryKey: ["my pools", team],
    queryFn: () =>
      everyPage((cursor) =>
        api.GET("/api/me/teams/{team}/pools", { params: { path: { team }, query: { cursor, limit: 500 } } }),
      ),
    select: (pages) => pages.flatMap((page) => page.pools),
  });

export const useMyMemories = (team: string, pool?: string) =>
  usePages(
    ["my memories", team, pool],
    (cursor) => api.GET("/api/me/teams/{team}/memories", { params: { path: { team }, query: { cursor, pool } } }),
    (page) => page.memories,
    isArriving,
  );

export const searchMyMemories = (team: string, pool: string | undefined, query: string) =>
  body(api.POST("/api/me/teams/{team}/search", { params: { path: { team } }, body: { query, pool } }));

export const useLooksAtMe = () =>
  usePages(
    ["looks at me"],
    (cursor) => api.GET("/api/me/private-looks", { params: { query: { cursor } } }),
    (page) => page.looks,
  );

export const useMyRepositories = () =>
  usePages(
    ["my repositories"],
    (cursor) => api.GET("/api/me/repositories", { params: { query: { cursor } } }),
    (page) => page.repositories,
  );

export const chooseTeam = (team: string, repository: string) =>
  api.PUT("/api/me/teams/{team}/repositories", { params: { path: { team } }, body: { repository } });

export const forgetTeam = (team: string, repository: string) =>
  api.DELETE("/api/me/teams/{team}/repositories", { params: { path: { team }, query: { repository } } });
