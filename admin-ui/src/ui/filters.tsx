import { NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import { useSearchParams } from "react-router";
import { distinct } from "./format";
import classes from "./widgets.module.css";

/** A path with those of the filters that have a value. */
export function withFilters(path: string, filters: Record<string, string | number | boolean | null | undefined>) {
  const given = Object.entries(filters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

/** The named parameters of the URL, where filters live so that a view can be bookmarked or sent to somebody. */
export function useFilters<Name extends string>(...names: Name[]) {
  const [parameters, setParameters] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, parameters.get(name)?.trim() || undefined]));
  const set = (changes: Partial<Record<Name, string | undefined>>) => {
    // Read afresh, since another filter may have changed since this render.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value) {
        next.set(name, value);
      } else {
        next.delete(name);
      }
    }
    setParameters(next, { replace: true, preventScrollReset: true });
  };
  return [values as Partial<Record<Name, string>>, set] as const;
}

/** With `many`, the fields line up in columns. */
export function FilterBar({ many, children }: { many?: boolean; children: ReactNode }) {
  return (
    <div className={classes.filters} role="search" aria-label="Filters" data-many={many || undefined}>
      {children}
    </div>
  );
}

/** The room for a label inside its field, which grows with the reader's text size. */
export const prefixWidth = (label: string) => `${1.5 + 0.44 * label.length}rem`;

interface TextProps {
  name: string;
  label: string;
  /** With a placeholder of its own, the label is shown above the field. */
  placeholder?: string;
  /** Keeps the label in sight, for a field among many. */
  prefixed?: boolean;
  /** Values that exist, to choose from while typing. */
  offers?: (string | null | undefined)[];
}

export function TextFilter({ name, label, placeholder, prefixed, offers }: TextProps) {
  const listId = useId();
  const [{ [name]: applied = "" }, set] = useFilters(name);
  // While the field has the focus it shows what was typed, which the URL follows a moment later.
  const [typed, setTyped] = useState<string>();
  const apply = useDebouncedCallback((value: string) => set({ [name]: value }), 300);
  return (
    <TextInput
      type="search"
      list={offers && listId}
      inputContainer={(input) => (
        <>
          {input}
          {offers && (
            <datalist id={listId}>
              {distinct(offers).map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
      aria-label={label}
      label={placeholder && label}
      placeholder={prefixed ? "any" : (placeholder ?? label)}
      leftSection={prefixed ? label : <Search size={14} />}
      leftSectionWidth={prefixed ? prefixWidth(label) : undefined}
      leftSectionPointerEvents="none"
      value={typed ?? applied}
      onChange={({ currentTarget: { value } }) => {
        setTyped(value);
        apply(value);
      }}
      onBlur={() => {
        apply.flush();
        setTyped(undefined);
      }}
    />
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  /** Each value with its text. The value "" stands for no filter. */
  choices: (readonly [string, string])[];
  fallback?: string;
  /** Another filter, whose value makes no sense once this one changes. */
  clears?: string;
}

export function ChoiceFilter({ name, label, choices, fallback = "", clears }: ChoiceProps) {
  const [{ [name]: applied = fallback }, set] = useFilters(name);
  const known = choices.some(([value]) => value === applied);
  return (
    <NativeSelect
      aria-label={label}
      data={[...choices, ...(known ? [] : [[applied, applied] as const])].map(([value, text]) => ({
        value,
        label: text,
      }))}
      value={applied}
      onChange={({ currentTarget: { value } }) => set({ [name]: value, ...(clears && { [clears]: undefined }) })}
    />
  );
}
