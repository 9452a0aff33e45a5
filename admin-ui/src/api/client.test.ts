import { expect, test } from "vitest";
import { ApiError } from "./client";

test.each([
  ["policy.pins[0].pool", "Pin 1, pool"],
  ["policy.guards.patterns[2].name", "Guards, pattern 3, name"],
  ["policy.limits.recallBurst", "Limits, recall burst"],
  ["name", "name"],
])("the path %s is given in words", (field, words) => {
  expect(new ApiError(400, { error: `${field} is required.`, field }).message).toBe(`${words} is required.`);
});

test("only a failure of the gateway's own comes with advice and the request's id", () => {
  const problem = { error: "It failed.", details: "Try again.", requestId: "r1" };
  expect(new ApiError(409, problem).message).toBe("It failed.");
  expect(new ApiError(503, problem).message).toBe("It failed. Try again. Request r1.");
  expect(new ApiError(502, {}).message).toBe("The gateway answered with status 502.");
});

test("a refusal of one field keeps that field and the complaint apart", () => {
  expect(new ApiError(400, { error: "reason is required.", field: "reason" })).toMatchObject({
    field: "reason",
    complaint: "is required.",
  });
  expect(new ApiError(400, { error: "Something else.", field: "reason" }).complaint).toBeUndefined();
});
