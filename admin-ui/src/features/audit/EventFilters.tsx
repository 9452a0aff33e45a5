import { Button, Checkbox } from "@mantine/core";
import { useState } from "react";
import type { AuditEvent } from "@/api/schema";
import { TeamFilter } from "@/domain/directory";
import type { AuditFilters } from "@/domain/paths";
import { poolName } from "@/domain/pools";
import { useMe } from "@/domain/session";
import { TextInput } from "@/ui/fields";
import { FilterBar, prefixWidth, TextFilter, useFilters } from "@/ui/filters";
import { sentence, startOfDay } from "@/ui/format";

const ALWAYS = [
  ["member", "Member"],
  ["action", "Action"],
  ["outcome", "Outcome"],
] as const;

const FURTHER = [
  ["machine", "Machine"],
  ["cli", "CLI"],
  ["source", "Source"],
  ["pool", "Pool"],
  ["document", "Document id"],
  ["tokenId", "Token id"],
  ["requestId", "Request id"],
] as const;

const DATES = [
  ["since", "From"],
  ["until", "To"],
] as const;

const NAMES = ["team", "sourceMismatch", ...[...ALWAYS, ...FURTHER, ...DATES].map(([name]) => name)] as const;

export function useEventFilters(): AuditFilters {
  const [{ sourceMismatch, since, until, ...filters }] = useFilters(...NAMES);
  // The days are the reader's, as the table's times are, and both ends count.
  return {
    ...filters,
    since: startOfDay(since),
    until: startOfDay(until, 1),
    sourceMismatch: sourceMismatch === "true" || undefined,
  };
}

/** What an event has for a filter, as the table shows it. */
const VALUES: Record<string, (event: AuditEvent) => string | undefined> = {
  member: (event) => event.member,
  action: (event) => event.action,
  outcome: ({ outcome }) => (outcome === "ok" ? "OK" : sentence(outcome)),
  machine: (event) => event.machine,
  cli: (event) => event.cli,
  source: (event) => event.source,
  pool: ({ pools }) => pools?.[0] && poolName(pools[0].pool),
};

/** Each filter offers the values of the events that are listed. */
export function EventFilters({ events }: { events: AuditEvent[] }) {
  const me = useMe();
  const [filters, set] = useFilters(...NAMES);
  const [isOpen, setOpen] = useState(false);
  const showsFurther =
    isOpen || filters.sourceMismatch !== undefined || [...FURTHER, ...DATES].some(([name]) => filters[name]);
  const text = ([name, label]: readonly [string, string]) => (
    <TextFilter key={name} name={name} label={label} prefixed offers={VALUES[name] && events.map(VALUES[name])} />
  );
  return (
    // Once focused they stay open, or emptying the last of the further filters would take it from under the cursor.
    <div onFocus={() => setOpen(showsFurther)}>
      <FilterBar many={showsFurther}>
        <TeamFilter none={me.seesAll ? "All teams" : "My own events"} />
        {ALWAYS.map(text)}
        {showsFurther ? (
          <>
            {FURTHER.map(text)}
            {DATES.map(([name, label]) => (
              <TextInput
                key={name}
                type="date"
                aria-label={label}
                leftSection={label}
                leftSectionWidth={prefixWidth(label)}
                leftSectionPointerEvents="none"
                value={filters[name]?.slice(0, 10) ?? ""}
                onChange={(event) => set({ [name]: event.currentTarget.value })}
              />
            ))}
            <Checkbox
              label="Source mismatches"
              checked={filters.sourceMismatch === "true"}
              onChange={(event) => set({ sourceMismatch: event.currentTarget.checked ? "true" : undefined })}
            />
          </>
        ) : (
          <Button variant="default" onClick={() => setOpen(true)}>
            More filters
          </Button>
        )}
        {NAMES.some((name) => name !== "team" && filters[name]) && (
          <Button
            variant="default"
            onClick={() =>
              set(Object.fromEntries(NAMES.filter((name) => name !== "team").map((name) => [name, undefined])))
            }
          >
            Clear
          </Button>
        )}
      </FilterBar>
    </div>
  );
}
