import { expect, test } from "vitest";
import { poolPath } from "./paths";

test("a pool links to its page only where it has one", () => {
  expect(poolPath("shop", "shared:a/b")).toBe("/teams/shop/pools/shared%3Aa%2Fb");
  expect(poolPath("shop", "shared:web", false)).toBeUndefined();
  expect(poolPath("shop", "private:user")).toBeUndefined();
  expect(poolPath("shop", "review:shared:web")).toBeUndefined();
  expect(poolPath(undefined, "shared:web")).toBeUndefined();
});
