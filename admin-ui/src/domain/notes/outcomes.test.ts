import { expect, test } from "vitest";
import { describeUse } from "./outcomes";

test("a new note is not said to have gone unused for a month", () => {
  const unused = { recalls: 0, recallers: 0 };
  expect(describeUse({ ...unused, createdAt: new Date().toISOString() })).toBe("Not recalled yet");
  expect(describeUse({ ...unused, createdAt: "2020-01-01T00:00:00Z" })).toBe("Not recalled in 30 days");
});
