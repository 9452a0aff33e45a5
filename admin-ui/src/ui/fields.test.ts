import { expect, test } from "vitest";
import { complaintAbout } from "./fields";

test.each([
  ["reason", "reason", "This is required."],
  ["policy.pins[0].tags", "policy.pins[0].tags[2]", "Entry 3 is required."],
  ["policy.pins[0].pool", "policy.pins[1].pool", undefined],
  ["policy.pins", "policy.pins[1].pool", undefined],
  ["tag", "tags", undefined],
  [undefined, "tag", undefined],
])("beside the field %s, a refusal of %s reads %s", (name, field, text) => {
  expect(complaintAbout(name, { field, complaint: "is required." })).toBe(text);
});

test("a refusal that names no field is beside none", () => {
  expect(complaintAbout("reason", new Error("It failed."))).toBeUndefined();
});
