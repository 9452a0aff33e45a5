import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { usePages } from "@/api/paging";
import type { FleetEntry } from "@/api/schema";

export const useFleet = (filters: { team?: string; state?: FleetEntry["state"]; q?: string }) =>
  usePages(
    ["fleet", filters],
    (cursor) => api.GET("/api/fleet", { params: { query: { cursor, ...filters } } }),
    (page) => page.fleet,
  );

export const useFleetSummary = (team?: string) =>
  useQuery({
    queryKey: ["fleet summary", team],
    queryFn: () => body(api.GET("/api/fleet/summary", { params: { query: { team } } })),
    placeholderData: keepPreviousData,
  });
