import { Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import type { InboxItem } from "@/api/schema";
import { Action } from "@/ui/Action";
import { Textarea } from "@/ui/fields";
import { count } from "@/ui/format";
import { decide, dismiss } from "./queries";

interface Props {
  team: string;
  /** One row's item, or those that are selected. */
  items: InboxItem[];
  isBulk?: boolean;
}

/** Goes on past a refusal, and then says how many were done and why any were not. */
async function forEach(items: InboxItem[], done: string, step: (item: InboxItem) => Promise<unknown>) {
  const refusals: string[] = [];
  for (const item of items) {
    await step(item).catch((failure: unknown) => refusals.push((failure as Error).message));
  }
  const taken = `${items.length - refusals.length} of ${items.length} ${done}.`;
  notifications.show(
    refusals.length > 0
      ? { color: "yellow", autoClose: false, message: [taken, ...new Set(refusals)].join(" ") }
      : { color: "teal", message: taken },
  );
}

const label = (verb: string, items: InboxItem[], isBulk?: boolean) => (isBulk ? `${verb} ${items.length}` : verb);

export function Approve({ team, items, isBulk }: Props) {
  const open = items.filter(({ type, outdated, memory }) => type === "review" && !outdated && memory.text !== null);
  return (
    open.length > 0 && (
      <Action
        label={label("Approve", open, isBulk)}
        verb="Approve"
        title={`Approve ${count(open.length, "note")}?`}
        run={() => forEach(open, "approved", (item) => decide(team, item, "approve"))}
      >
        <Text size="sm">
          Every agent in the team, and in any team that subscribes to the pool, can then recall exactly the text that is
          shown, under its author's name.
        </Text>
      </Action>
    )
  );
}

export function Reject({ team, items, isBulk }: Props) {
  const open = items.filter(({ type }) => type === "review");
  return (
    open.length > 0 && (
      <Action
        label={label("Reject", open, isBulk)}
        verb="Reject"
        title={`Reject ${count(open.length, "note")}?`}
        destructive
        run={(field) => forEach(open, "rejected", (item) => decide(team, item, "reject", field("reason")))}
      >
        <Textarea
          name="reason"
          label="Reason"
          description="The author keeps the note, and is shown this."
          rows={3}
          maxLength={1000}
          data-autofocus
        />
      </Action>
    )
  );
}

export function Dismiss({ team, items, isBulk }: Props) {
  const open = items.filter(({ type }) => type === "flag");
  return (
    open.length > 0 && (
      <Action
        label={label("Dismiss", open, isBulk)}
        verb="Dismiss"
        title={`Dismiss ${count(open.length, "flag")}?`}
        run={() => forEach(open, "dismissed", (item) => dismiss(team, item))}
      >
        <Text size="sm">The flagged text stays as it is, and agents go on recalling it.</Text>
      </Action>
    )
  );
}
