import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { usePages } from "@/api/paging";
import type { DeliveryState } from "@/api/schema";

/** Each reading of the counters has the list below them read again, so that the two agree. */
export const useOutbox = (team: string) =>
  useQuery({
    queryKey: ["outbox", team],
    queryFn: ({ client }) => {
      void client.invalidateQueries({ queryKey: ["outbox list", team] }, { cancelRefetch: false });
      return body(api.GET("/api/teams/{team}/outbox", { params: { path: { team } } }));
    },
    refetchInterval: 5_000,
  });

export const useReceipts = (team: string, state?: DeliveryState) =>
  usePages(
    ["outbox list", team, "receipts", state],
    (cursor) => api.GET("/api/teams/{team}/receipts", { params: { path: { team }, query: { cursor, state } } }),
    (page) => page.receipts,
  );

export const useDeadLetters = (team: string) =>
  usePages(
    ["outbox list", team, "dead letters"],
    (after) => api.GET("/api/teams/{team}/dead-letters", { params: { path: { team }, query: { after } } }),
    (page) => page.deadLetters,
  );

export const retry = (team: string, id: string) =>
  api.POST("/api/teams/{team}/dead-letters/{id}/retry", { params: { path: { team, id } } });

export const discard = (team: string, id: string) =>
  api.DELETE("/api/teams/{team}/dead-letters/{id}", { params: { path: { team, id } } });
