import { UnstyledButton } from "@mantine/core";
import type { PoolHealth, PoolView } from "@/api/schema";
import { useFilters } from "@/ui/filters";
import { number } from "@/ui/format";
import type { Tone } from "@/ui/tones";
import classes from "./pool.module.css";

interface View {
  view?: PoolView;
  label: string;
  count: Extract<
    keyof PoolHealth,
    "notes" | "standing" | "mostUsed" | "neverUsed" | "copies" | "authorLeft" | "flagged" | "superseded"
  >;
  meaning: string;
  empty: string;
  /** For a count that asks something of an owner. */
  tone?: Tone;
}

const ALL: View = {
  label: "Live notes",
  count: "notes",
  meaning: "All that agents can recall here, newest first. Shared transcripts are listed, but not counted.",
  empty: "No live notes",
};

const VIEWS: View[] = [
  ALL,
  {
    view: "standing",
    label: "Standing",
    count: "standing",
    meaning: "Given at the start of every session, whatever the prompt.",
    empty: "No standing notes",
  },
  {
    view: "most_used",
    label: "In use",
    count: "mostUsed",
    meaning: "Recalled by agents in the last 30 days, the most used first.",
    empty: "No agent has recalled a note in 30 days",
  },
  {
    view: "never_used",
    label: "Unused",
    count: "neverUsed",
    meaning: "Not recalled by any agent in the last 30 days, oldest first.",
    empty: "Every note is in use",
  },
  {
    view: "flagged",
    label: "Flagged",
    count: "flagged",
    meaning: "Somebody has said that these are wrong or stale.",
    empty: "No note is flagged",
    tone: "warning",
  },
  {
    view: "copies",
    label: "Exact copies",
    count: "copies",
    meaning: "Notes that say exactly the same, next to each other.",
    empty: "No note is saved twice",
    tone: "warning",
  },
  {
    view: "author_left",
    label: "Author left",
    count: "authorLeft",
    meaning: "Begun by somebody who has left the team or is suspended.",
    empty: "Every author is still here",
  },
  {
    view: "superseded",
    label: "Superseded",
    count: "superseded",
    meaning: "Kept, and no longer recalled.",
    empty: "No note has been superseded",
  },
];

/** The list that the URL asks for. */
export function useView() {
  const [{ view }] = useFilters("view");
  return VIEWS.find((one) => one.view === view) ?? ALL;
}

/** The pool's counts. For somebody who may read its notes, each opens its list. */
export function ViewTiles({ health, opens }: { health?: PoolHealth; opens: boolean }) {
  const [, set] = useFilters("view");
  const chosen = useView();
  return (
    <div className={classes.tiles} role="group" aria-label="Health">
      {VIEWS.map((one) => {
        const value = health?.[one.count];
        const figures = (
          <>
            <span>{one.label}</span>
            <strong style={{ color: value && one.tone ? `var(--${one.tone})` : undefined }}>
              {value === undefined ? "–" : number(value)}
            </strong>
          </>
        );
        return opens ? (
          <UnstyledButton
            key={one.label}
            className={classes.tile}
            title={one.meaning}
            aria-pressed={one === chosen}
            onClick={() => set({ view: one.view })}
          >
            {figures}
          </UnstyledButton>
        ) : (
          <div key={one.label} className={classes.tile} title={one.meaning}>
            {figures}
          </div>
        );
      })}
    </div>
  );
}

export function ViewHeading() {
  const { label, meaning } = useView();
  return (
    <div className={classes.heading}>
      <h2>{label}</h2>
      <span>{meaning}</span>
    </div>
  );
}
