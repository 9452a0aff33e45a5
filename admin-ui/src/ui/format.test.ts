import { afterEach, expect, test, vi } from "vitest";
import { bytes, distinct, localDate, sentence, startOfDay } from "./format";

afterEach(() => vi.unstubAllEnvs());

test("a day begins in the reader's zone", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(startOfDay("2026-03-01")).toBe("2026-02-28T15:00:00.000Z");
  expect(localDate(new Date("2026-02-28T15:00:00Z"))).toBe("2026-03-01");
});

test("a day on which the clocks change still ends at midnight", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(startOfDay("2026-03-29")).toBe("2026-03-28T23:00:00.000Z");
  expect(startOfDay("2026-03-29", 1)).toBe("2026-03-29T22:00:00.000Z");
});

test.each([undefined, "2026-03-01T10:00:00Z", "2026-13-01", "soon"])("%s is not taken for a day", (given) => {
  expect(startOfDay(given, 1)).toBe(given);
});

test("codes and sizes read as words", () => {
  expect(["dead_letter", "serviceAccount"].map(sentence)).toEqual(["Dead letter", "Service account"]);
  expect([0, 999, 1500, 2e9].map(bytes)).toEqual(["0 B", "999 B", "1.5 kB", "2 GB"]);
});

test("a filter offers each value once, in order", () => {
  expect(distinct(["bo", null, "Ana", "", "bo", undefined])).toEqual(["Ana", "bo"]);
});
