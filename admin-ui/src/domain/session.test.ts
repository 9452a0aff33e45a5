import { expect, test } from "vitest";
import { mayPurge } from "./session";

test("an owner is offered no purge that holds a private document", () => {
  const mixed = [{ shared: true }, { shared: false }];
  expect(mayPurge(false, mixed)).toBe(false);
  expect(mayPurge(false, [{ shared: true }])).toBe(true);
  expect(mayPurge(true, mixed)).toBe(true);
});
