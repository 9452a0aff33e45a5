import { useMutation, useQuery } from "@tanstack/react-query";
import { queries } from "@/api/cache";
import { api, ApiError, body } from "@/api/client";
import { usePages } from "@/api/paging";
import type { Policy, Team } from "@/api/schema";

export const useStores = (enabled: boolean) =>
  useQuery({ queryKey: ["stores"], queryFn: () => body(api.GET("/api/stores")), enabled });

export const useVersions = (team: string) =>
  usePages(
    ["policy versions", team],
    (cursor) =>
      api.GET("/api/teams/{team}/policy/history", { params: { path: { team }, query: { cursor, limit: 20 } } }),
    (page) => page.versions,
  );

export const usePreview = (team: string, policy: Policy) =>
  usePages(
    ["policy preview", team, policy],
    (cursor) =>
      api.POST("/api/teams/{team}/policy/preview", { params: { path: { team }, query: { cursor } }, body: { policy } }),
    (page) => page.moves,
  );

export const useExpiring = (team: string, policy: Policy) =>
  useQuery({
    queryKey: ["policy expiry", team, policy],
    queryFn: () => body(api.POST("/api/teams/{team}/policy/preview", { params: { path: { team } }, body: { policy } })),
    select: (preview) => preview.expiring,
  });

/** Has the gateway read a policy without saving it, so that a mistake is shown in the form and not at the review. */
export const usePolicyCheck = (team: string) =>
  useMutation({
    meta: { changesNothing: true },
    mutationFn: (policy: Policy) =>
      api.POST("/api/teams/{team}/policy/preview", {
        params: { path: { team }, query: { limit: 1 } },
        body: { policy },
      }),
  });

/** Refused if somebody else has saved a policy since the given version. Either way the team is then read again. */
export async function savePolicy(team: string, policy: Policy, ifPolicyVersion: number) {
  const queryKey = ["team", team];
  try {
    await api
      .PUT("/api/teams/{team}", { params: { path: { team } }, body: { policy, ifPolicyVersion } })
      .finally(() => queries.invalidateQueries({ queryKey }));
  } catch (error) {
    const isOvertaken =
      error instanceof ApiError &&
      error.status === 409 &&
      queries.getQueryData<Team>(queryKey)?.policyVersion !== ifPolicyVersion;
    throw isOvertaken
      ? new Error(
          "Somebody else saved the policy first. The list above now shows what you would change in their version. Check it, then save again.",
        )
      : error;
  }
}
