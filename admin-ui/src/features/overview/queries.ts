import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import type { Overview } from "@/api/schema";

export function useOverview(team: string | undefined, range: Overview["range"]) {
  return useQuery({
    queryKey: ["overview", team, range],
    queryFn: () => body(api.GET("/api/overview", { params: { query: { team, range } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data } }) =>
      data?.setup.memorySaved && !data.attention.some(({ upstream }) => upstream) ? 30_000 : 5_000,
  });
}
