import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Muted } from "@/ui/text";
import classes from "./memories.module.css";

const MISSING = <Muted>The store could not give this text.</Muted>;

export function WholeText({ text }: { text: string | null }) {
  return <p className={classes.whole}>{text ?? MISSING}</p>;
}

/** Stands beside an author who is not certain. */
export function MainSource() {
  return <span>Main source: Supermemory may have formed this from other writes too</span>;
}

export function Excerpts({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul className={classes.list} aria-label={label}>
      {children}
    </ul>
  );
}

export function Excerpt({ text, facts, actions }: { text: ReactNode; facts: ReactNode; actions?: ReactNode }) {
  return (
    <li>
      <div>
        <p className={classes.excerpt}>{text ?? MISSING}</p>
        <Group gap="2px 14px" fz="xs" c="dimmed">
          {facts}
        </Group>
      </div>
      <Group gap={6}>{actions}</Group>
    </li>
  );
}
