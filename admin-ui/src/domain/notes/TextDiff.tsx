import { diffWords } from "diff";
import { useMemo } from "react";
import classes from "@/domain/memories.module.css";

/** Past so many changed words the two texts are shown whole, since finding the fewest changes would freeze the page. */
const MOST_EDITS = 500;

export function TextDiff({ before, after }: { before: string; after: string }) {
  const changes = useMemo(
    () =>
      diffWords(before, after, { maxEditLength: MOST_EDITS }) ?? [
        { value: before, added: false, removed: true },
        { value: after, added: true, removed: false },
      ],
    [before, after],
  );
  return (
    <p className={classes.whole}>
      {changes.map(({ value, added, removed }, index) =>
        added ? <ins key={index}>{value}</ins> : removed ? <del key={index}>{value}</del> : value,
      )}
    </p>
  );
}
