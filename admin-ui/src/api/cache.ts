import { hashKey, MutationCache, QueryClient, type QueryFunctionContext, type QueryKey } from "@tanstack/react-query";
import { ApiError } from "./client";

export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // Reading memories is audited and can cost upstream calls, so nothing is fetched again unasked.
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      // The gateway may be reachable when the browser believes that it is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.status >= 500,
    },
    mutations: { networkMode: "always" },
  },
  // One change can show on many pages. Only what is on screen is fetched again at once.
  mutationCache: new MutationCache({
    onSuccess: (_result, _input, _context, mutation) => {
      if (!mutation.meta?.changesNothing) {
        void queries.invalidateQueries();
      }
    },
  }),
});

/** Reads a counter. Whenever that has changed, the list that it counts is read again, so that the two agree. */
export const leading =
  <Counts>(list: QueryKey, read: () => Promise<Counts>) =>
  async ({ client, queryKey }: Pick<QueryFunctionContext, "client" | "queryKey">) => {
    const before = client.getQueryData<Counts>(queryKey);
    const now = await read();
    if (before !== undefined && hashKey([before]) !== hashKey([now])) {
      void client.invalidateQueries({ queryKey: list }, { cancelRefetch: false });
    }
    return now;
  };
