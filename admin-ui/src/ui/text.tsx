import { ActionIcon, Anchor, CopyButton, Text } from "@mantine/core";
import { Check, Copy } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import { fromNow, moment, SHORT_ID } from "./format";
import classes from "./widgets.module.css";

/** A name that somebody else chose: on one line, cut short if long, and unable to reorder the text around it. */
export function Label({ children, mono, to }: { children?: string | null; mono?: boolean; to?: string }) {
  if (!children) {
    return <Muted>–</Muted>;
  }
  const label = (
    <bdi className={mono ? `${classes.label} ${classes.mono}` : classes.label} title={children}>
      {children}
    </bdi>
  );
  return to ? (
    <Anchor component={Link} to={to} fw={500}>
      {label}
    </Anchor>
  ) : (
    label
  );
}

export function Mono({ children }: { children: ReactNode }) {
  return <bdi className={classes.mono}>{children}</bdi>;
}

export function Muted({ children }: { children: ReactNode }) {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}

/** A table cell's second line. */
export function Detail({ children }: { children: ReactNode }) {
  return (
    <Text component="div" size="xs" c="dimmed">
      {children}
    </Text>
  );
}

export function Time({ value, exact }: { value?: string | null; exact?: boolean }) {
  if (!value) {
    return <Muted>Never</Muted>;
  }
  return (
    <time dateTime={value} title={exact ? value : moment(value)}>
      {exact ? moment(value) : fromNow(value)}
    </time>
  );
}

/** Names and values. One with no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(of)
        .filter(([, value]) => value != null && value !== false && value !== "")
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Snippet({ label, children }: { label: string; children: string }) {
  return (
    <div className={classes.snippet}>
      <pre>{children}</pre>
      <CopyButton value={children}>
        {({ copied, copy }) => (
          <ActionIcon variant="default" onClick={copy} aria-label={copied ? "Copied" : `Copy ${label}`}>
            {copied ? <Check size={14} /> : <Copy size={14} />}
          </ActionIcon>
        )}
      </CopyButton>
    </div>
  );
}

export function ShortId({ id, to }: { id: string; to: string }) {
  return (
    <Anchor component={Link} to={to} title={id} ff="monospace" fz={13} underline="always">
      {id.slice(0, SHORT_ID)}
    </Anchor>
  );
}
