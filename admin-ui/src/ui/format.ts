const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "always" });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const UNITS = [
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;

/** How much of an id is shown where there is no room for all of it. */
export const SHORT_ID = 8;

export const number = (value: number) => whole.format(value);

export const shortNumber = (value: number) => compact.format(value);

export const count = (value: number, one: string, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const moment = (time: string) => exact.format(new Date(time));

export function fromNow(time: string) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? relative.format(Math.round(seconds / unit[1]), unit[0]) : "just now";
}

export function bytes(value: number) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return `${Number((value / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB"][power] ?? ""}`;
}

/** "dead_letter" and "deadLetter" as "Dead letter". */
export function sentence(code: string) {
  const words = code.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** The value of a datetime-local field as an RFC 3339 time. */
export const instant = (local: string) => (local ? new Date(local).toISOString() : undefined);

/** The date in the reader's zone, as a date field holds it. */
export const localDate = (time: Date) =>
  new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** The date that many days back, which stays the same all day. */
export const daysAgo = (days: number) => localDate(new Date(Date.now() - days * 86_400_000));

/** When a date, or one some days later, begins in the reader's zone. Anything else is left for the gateway to judge. */
export function startOfDay(date: string | undefined, daysLater = 0) {
  const start = new Date(`${date ?? ""}T00:00`);
  if (!/^\d{4}-\d\d-\d\d$/.test(date ?? "") || Number.isNaN(start.getTime())) {
    return date;
  }
  start.setDate(start.getDate() + daysLater);
  return start.toISOString();
}

/** "Ana, Bo and 3 more". */
export const someOf = (names: string[], total: number) =>
  names.join(", ") + (total > names.length ? ` and ${number(total - names.length)} more` : "");

/** Each value once, in the reader's order, and no empty one. */
export const distinct = (values: (string | null | undefined)[]) =>
  [...new Set(values.flatMap((value) => value || []))].sort((one, other) => one.localeCompare(other));
