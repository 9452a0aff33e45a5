import { expect, test } from "vitest";
import { everyPage } from "./paging";

test("a whole list follows each cursor to the last page", async () => {
  const pages = await everyPage((cursor = "") =>
    Promise.resolve({ data: { cursor, next: cursor.length < 2 ? `${cursor}x` : null } }),
  );
  expect(pages.map(({ cursor }) => cursor)).toEqual(["", "x", "xx"]);
});
