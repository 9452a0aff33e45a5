import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { queries } from "@/api/cache";
import { api, body } from "@/api/client";
import { usePages } from "@/api/paging";
import type { Reading, Trace } from "@/api/schema";

const byId = (id: string) => ({ params: { path: { id } } });
const inTeam = (team: string) => ({ params: { path: { team } } });
const pageOf = (team: string, cursor?: string) => ({ params: { path: { team }, query: { cursor } } });

interface Question {
  by: string;
  typed: string;
}

/** By team. Kept in memory only, so that Back finds the trace again while the browser's history holds no sentence. */
const lastAsked = new Map<string, Question>();

export function useTrace(team: string) {
  const [asked, setAsked] = useState(lastAsked.get(team));
  const tracing = useQuery({
    queryKey: ["trace", team, asked],
    queryFn: asked
      ? () =>
          body(
            api.POST("/api/teams/{team}/traces", {
              ...inTeam(team),
              body: asked.by === "text" ? { text: asked.typed } : { id: asked.typed },
            }),
          )
      : skipToken,
    // A trace is audited, so coming back repeats it only after a change.
    staleTime: Infinity,
  });
  const ask = (question: Question) => {
    lastAsked.set(team, question);
    setAsked(question);
    if (question.by === asked?.by && question.typed === asked.typed) {
      void tracing.refetch({ cancelRefetch: false });
    } else {
      void queries.invalidateQueries({ queryKey: ["trace", team], refetchType: "none" });
    }
  };
  return { asked, ask, tracing };
}

export const useDocument = (id: string) =>
  useQuery({ queryKey: ["document", id], queryFn: () => body(api.GET("/api/documents/{id}", byId(id))) });

export const useExposure = (id: string) =>
  useQuery({ queryKey: ["exposure", id], queryFn: () => body(api.GET("/api/documents/{id}/exposure", byId(id))) });

export const readShared = (id: string) => body(api.GET("/api/documents/{id}/text", byId(id)));

export const readPrivate = (team: string, documentId: string, reason: string) =>
  body(
    api.POST("/api/teams/{team}/private-looks", { ...inTeam(team), body: { documentId, reason } }),
  ) as Promise<Reading>;

export const searchPrivate = (team: string, search: { memberId: string; text: string; reason: string }) =>
  body(api.POST("/api/teams/{team}/private-looks", { ...inTeam(team), body: search })) as Promise<Trace>;

export const useLooks = (team: string) =>
  usePages(
    ["looks", team],
    (cursor) => api.GET("/api/teams/{team}/private-looks", pageOf(team, cursor)),
    (page) => page.looks,
  );

export const quarantineDocument = (documentId: string, reason: string) =>
  api.POST("/api/quarantines", { body: { documentId, reason } });

export const liftQuarantine = (id: string) => api.DELETE("/api/quarantines/{id}", byId(id));

export const useQuarantines = (team: string) =>
  usePages(
    ["quarantines", team],
    (cursor) => api.GET("/api/teams/{team}/quarantines", pageOf(team, cursor)),
    (page) => page.quarantines,
  );

export const useQuarantine = (id: string) =>
  useQuery({ queryKey: ["quarantine", id], queryFn: () => body(api.GET("/api/quarantines/{id}", byId(id))) });

export type PurgeTarget = { documentIds: string[] } | { quarantineId: string };

export const startPurge = (target: PurgeTarget, reason: string) =>
  body(api.POST("/api/purges", { body: { ...target, reason } }));

export const usePurges = (team: string) =>
  usePages(
    ["purges", team],
    (cursor) => api.GET("/api/teams/{team}/purges", pageOf(team, cursor)),
    (page) => page.purges,
    (purge) => purge.verified < purge.total,
  );

export const usePurge = (id: string) =>
  useQuery({
    queryKey: ["purge", id],
    queryFn: () => body(api.GET("/api/purges/{id}", byId(id))),
    refetchInterval: ({ state: { data } }) => (data && data.verified < data.total ? 2_000 : false),
  });

export const startSweep = (team: string, sweep: { value: string; reason: string; includePrivate: boolean }) =>
  body(api.POST("/api/teams/{team}/sweeps", { ...inTeam(team), body: sweep }));

export const useSweeps = (team: string) =>
  usePages(
    ["sweeps", team],
    (cursor) => api.GET("/api/teams/{team}/sweeps", pageOf(team, cursor)),
    (page) => page.sweeps,
    (sweep) => sweep.state === "running",
  );

export const useSweep = (id: string) =>
  useQuery({
    queryKey: ["sweep", id],
    queryFn: () => body(api.GET("/api/sweeps/{id}", byId(id))),
    refetchInterval: ({ state }) => (state.data?.state === "running" ? 1_000 : false),
  });
