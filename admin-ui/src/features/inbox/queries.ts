import { queries } from "@/api/cache";
import { api } from "@/api/client";
import { usePages } from "@/api/paging";
import type { InboxItem } from "@/api/schema";

export const useInbox = (team: string) =>
  usePages(
    ["inbox", team],
    async (cursor) => {
      const reply = await api.GET("/api/teams/{team}/inbox", { params: { path: { team }, query: { cursor } } });
      // The list comes with its counts, which the navigation would otherwise learn only later.
      queries.setQueryData(
        ["inbox count", team],
        reply.data && { reviews: reply.data.reviews, flags: reply.data.flags },
      );
      return reply;
    },
    (page) => page.items,
  );

/** It names the version that is on screen, so a note that has changed since is not decided on. */
export const decide = (
  team: string,
  { documentId, memory }: InboxItem,
  decision: "approve" | "reject",
  reason?: string,
) =>
  api.POST("/api/teams/{team}/reviews/{id}", {
    params: { path: { team, id: documentId } },
    body: { decision, version: memory.version, reason: reason || undefined },
  });

export const dismiss = (team: string, { flagId }: InboxItem) =>
  api.DELETE("/api/teams/{team}/flags/{id}", { params: { path: { team, id: flagId ?? "" } } });
