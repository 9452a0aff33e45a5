import assert from "node:assert/strict";
import { test } from "node:test";
import { drop, literalAt, put } from "../../../main/resources/connect/toml-text.js";

const PATH = ["a", "b", "new key"];

for (const [before, after] of [
  ["x = 1\n", 'x = 1\n\n[a.b]\n"new key" = true\n'],
  ["\uFEFFx = 1 # y\r\nz = 2", '\uFEFFx = 1 # y\r\nz = 2\r\n\r\n[a.b]\r\n"new key" = true'],
  ["[ a . 'b' ] # y\nx = 1\n", "[ a . 'b' ] # y\n\"new key\" = true\nx = 1\n"],
  ["[a]\nb.x = [\n1, # ]\n]\n[c]\n", '[a]\nb.x = [\n1, # ]\n]\nb."new key" = true\n[c]\n'],
  ["[a]\nb = { x = 1 }\n", '[a]\nb = {"new key" = true, x = 1 }\n'],
  ["a = {}\n", 'a = {b."new key" = true}\n'],
  ["[a.b.c]\nx = 1979-05-27 07:32:00Z\n", '[a.b.c]\nx = 1979-05-27 07:32:00Z\n\n[a.b]\n"new key" = true\n'],
  ['x = """\n[a.b]\n""""\n[[y]]\n', 'x = """\n[a.b]\n""""\n[[y]]\n\n[a.b]\n"new key" = true\n'],
]) {
  test(`a key goes where its table is, and leaves no trace: ${JSON.stringify(before)}`, () => {
    assert.equal(put(before, PATH, "true"), after);
    assert.equal(literalAt(put(after, PATH, "false"), PATH), "false");

    const without = drop(after, PATH);
    assert.equal(after.includes("\n[a.b]") ? drop(without, ["a", "b"]) : without, before);
  });
}

test("what cannot be edited is refused by name", () => {
  assert.throws(() => put("a = 1", PATH, "true"), /has a "a" that is not a table/);
  assert.throws(() => put('x = 1\ny = "open', PATH, "true"), /is not TOML: see line 2/);
  assert.throws(() => put(`x = ${"[".repeat(10_000)}`, PATH, "true"), /is not TOML/);
});
