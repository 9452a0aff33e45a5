import { QueryClient } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { leading } from "./cache";

test("a list is read again when its counter changes, and only then", async () => {
  const client = new QueryClient();
  client.setQueryData(["list"], []);
  const isOutdatedAfter = async (waiting: number) => {
    await client.query({ queryKey: ["count"], queryFn: leading(["list"], () => Promise.resolve({ waiting })) });
    return client.getQueryState(["list"])?.isInvalidated;
  };

  expect([await isOutdatedAfter(1), await isOutdatedAfter(1), await isOutdatedAfter(2)]).toEqual([false, false, true]);
});
