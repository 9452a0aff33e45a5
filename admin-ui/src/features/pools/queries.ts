import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { usePages } from "@/api/paging";
import type { PoolView } from "@/api/schema";
import { isArriving } from "@/domain/MemoryBrowser";

export const usePools = (team: string, q?: string) =>
  usePages(
    ["pools", team, q],
    (cursor) => api.GET("/api/teams/{team}/pools", { params: { path: { team }, query: { cursor, q } } }),
    (page) => page.pools,
  );

export const usePool = (team: string, pool: string) =>
  useQuery({
    queryKey: ["pool", team, pool],
    queryFn: () => body(api.GET("/api/teams/{team}/pools/{pool}", { params: { path: { team, pool } } })),
  });

export const usePoolMemories = (team: string, pool: string, view?: PoolView) =>
  usePages(
    ["pool memories", team, pool, view],
    (cursor) =>
      api.GET("/api/teams/{team}/pools/{pool}/memories", { params: { path: { team, pool }, query: { cursor, view } } }),
    (page) => page.memories,
    isArriving,
  );

export const usePoolHealth = (team: string, pool: string) =>
  useQuery({
    queryKey: ["pool health", team, pool],
    queryFn: () => body(api.GET("/api/teams/{team}/pools/{pool}/health", { params: { path: { team, pool } } })),
  });

export const setCompanyPool = (team: string, pool: string, company: boolean) =>
  company
    ? api.PUT("/api/teams/{team}/pools/{pool}/company", { params: { path: { team, pool } } })
    : api.DELETE("/api/teams/{team}/pools/{pool}/company", { params: { path: { team, pool } } });

export const searchPool = (team: string, pool: string, query: string) =>
  body(api.POST("/api/teams/{team}/pools/{pool}/search", { params: { path: { team, pool } }, body: { query } }));

export const useUnpinnedTags = (team: string, q?: string) =>
  usePages(
    ["unpinned tags", team, q],
    (cursor) => api.GET("/api/teams/{team}/unpinned-tags", { params: { path: { team }, query: { cursor, q } } }),
    (page) => page.tags,
  );

export const pinTag = (team: string, tag: string, pool: string) =>
  api.POST("/api/teams/{team}/pins", { params: { path: { team } }, body: { tag, pool } });

export const useResolution = (team: string, memberId: string, tag?: string) =>
  useQuery({
    queryKey: ["resolution", team, memberId, tag],
    queryFn: () =>
      body(api.GET("/api/teams/{team}/resolution", { params: { path: { team }, query: { memberId, tag } } })),
    placeholderData: keepPreviousData,
  });
