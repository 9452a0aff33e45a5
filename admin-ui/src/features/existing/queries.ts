import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { everyPage, usePages } from "@/api/paging";
import type { CopyStep } from "@/api/schema";

/** A namespace, by the names that requests give it. */
export interface Source {
  upstream: string;
  namespace: string;
}

export const useUpstreams = () =>
  useQuery({
    queryKey: ["stores"],
    queryFn: () => body(api.GET("/api/stores")),
    select: ({ upstreams }) => upstreams,
  });

export const useNamespaces = (upstream: string, q?: string) =>
  usePages(
    ["namespaces", upstream, q],
    (cursor) => api.GET("/api/namespaces", { params: { query: { cursor, upstream, q } } }),
    (page) => page.namespaces,
  );

export const useAdoptions = (team: string) =>
  usePages(
    ["adoptions", team],
    (cursor) => api.GET("/api/teams/{team}/adoptions", { params: { path: { team }, query: { cursor, limit: 50 } } }),
    (page) => page.adoptions,
  );

export const adopt = (team: string, request: Source & { tag?: string; memberId?: string }) =>
  api.POST("/api/teams/{team}/adoptions", { params: { path: { team } }, body: request });

export const undo = (team: string, id: string) =>
  api.DELETE("/api/teams/{team}/adoptions/{id}", { params: { path: { team, id } } });

/** It reads the whole namespace, so no change elsewhere makes it run again. */
export const useEstimate = (team: string, source: Source) =>
  useQuery({
    queryKey: ["copy estimate", team, source],
    queryFn: () => body(api.POST("/api/teams/{team}/copies/estimate", { params: { path: { team } }, body: source })),
    staleTime: "static",
    gcTime: 0,
  });

/** Takes step after step, and gives the number of documents copied. */
export async function copy(team: string, request: Source & { tag: string }, onStep: (step: CopyStep) => void) {
  let copied = 0;
  let cursor: string | undefined;
  do {
    const step = await body(
      api.POST("/api/teams/{team}/copies", { params: { path: { team } }, body: { ...request, cursor } }),
    );
    onStep(step);
    copied += step.copied;
    cursor = step.next ?? undefined;
  } while (cursor);
  return copied;
}

export const useAllPools = (team: string) =>
  useQuery({
    queryKey: ["all pools", team],
    queryFn: () =>
      everyPage((cursor) =>
        api.GET("/api/teams/{team}/pools", { params: { path: { team }, query: { cursor, limit: 500 } } }),
      ),
    select: (pages) => pages.flatMap((page) => page.pools),
  });

export const importFile = (team: string, query: { pool?: string; tag?: string; trial?: boolean }, file: File) =>
  body(
    api.POST("/api/teams/{team}/import", {
      params: { path: { team }, query },
      headers: { "Content-Type": "application/x-ndjson" },
      body: file,
      bodySerializer: () => file,
    }),
  );

export const undoImport = (team: string, id: string) =>
  body(api.DELETE("/api/teams/{team}/imports/{id}", { params: { path: { team, id } } }));

export const useMoves = (team: string) =>
  usePages(
    ["moves", team],
    (cursor) => api.GET("/api/teams/{team}/moves", { params: { path: { team }, query: { cursor, limit: 50 } } }),
    (page) => page.moves,
    (move) => move.state === "moving",
  );

export const startMove = (team: string, upstream: string, pool?: string) =>
  api.POST("/api/teams/{team}/moves", { params: { path: { team } }, body: { upstream, pool } });
