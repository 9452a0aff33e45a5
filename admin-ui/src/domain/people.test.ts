import { expect, test } from "vitest";
import { isHandleOf, nameAmong, nameInFull } from "./people";

const invited = { id: "0a1b2c3d-0000-4000-8000-000000000000", name: "Ana", email: null };
const employed = { id: "ffffffff-0000-4000-8000-000000000000", name: "Ana", email: "ana@example.com" };

test("two people of one name look different", () => {
  expect([invited, employed].map(nameInFull)).toEqual(["Ana (0a1b2c3d)", "Ana (ana@example.com)"]);
});

test("a name confirms nobody, and a handle only its own person", () => {
  expect(isHandleOf(invited, "Ana")).toBe(false);
  expect(isHandleOf(invited, "ana@example.com")).toBe(false);
  expect(isHandleOf(invited, "0A1B2C3D")).toBe(true);
  expect(isHandleOf(employed, "\ufeff Ana@Example.com ")).toBe(true);
});

test("only a name that somebody else has too is given with a handle", () => {
  const people = [invited, employed, { id: "12345678-0000-4000-8000-000000000000", name: "Bo" }];
  expect(people.map((person) => nameAmong([invited, employed], person))).toEqual([
    "Ana (0a1b2c3d)",
    "Ana (ana@example.com)",
    "Bo",
  ]);
});
