import { Stack } from "@mantine/core";
import type { Policy } from "@/api/schema";
import { Mono } from "@/ui/text";

/** A policy as one line for each fact, in the words of the teams file. */
function lines({
  pins,
  publish,
  subscribe,
  retention,
  limits,
  guards: { patterns, skip, ...guards },
  ...settings
}: Policy) {
  const plain = (prefix: string, values: Record<string, string | number | boolean | null>) =>
    Object.entries(values).map(([key, value]) => `${prefix}${key}: ${String(value ?? "none")}`);
  return new Set([
    ...plain("", settings),
    ...publish.map((pool) => `publish: ${pool}`),
    ...subscribe.map((pool) => `subscribe: ${pool}`),
    ...pins.flatMap(({ pool, remotes, tags, sharedWrites }) => [
      `pins: ${pool}`,
      ...(sharedWrites ? [`pins.${pool}.sharedWrites: ${sharedWrites}`] : []),
      ...remotes.map((remote) => `pins.${pool}.remotes: ${remote}`),
      ...tags.map((tag) => `pins.${pool}.tags: ${tag}`),
    ]),
    ...plain("retention.", { transcripts: retention.transcripts ?? "for ever", notes: retention.notes ?? "for ever" }),
    ...plain("limits.", limits),
    ...plain("guards.", guards),
    ...patterns.map(({ name, pattern }) => `guards.patterns.${name}: ${pattern}`),
    ...skip.map(({ name, pattern }) => `guards.skip.${name}: ${pattern}`),
  ]);
}

export function changesBetween(before: Policy, after: Policy) {
  const [had, has] = [lines(before), lines(after)];
  return [
    ...[...had].filter((line) => !has.has(line)).map((line) => ({ line, isAdded: false })),
    ...[...has].filter((line) => !had.has(line)).map((line) => ({ line, isAdded: true })),
  ].sort((one, other) => key(one.line).localeCompare(key(other.line)));
}

const key = (line: string) => line.slice(0, line.indexOf(":"));

export function Changes({ before, after }: { before: Policy; after: Policy }) {
  return (
    <Stack gap={2}>
      {changesBetween(before, after).map(({ line, isAdded }) => {
        const tone = isAdded ? "good" : "bad";
        return (
          <div
            key={line}
            role={isAdded ? "insertion" : "deletion"}
            style={{
              padding: "2px 8px",
              borderRadius: 4,
              overflowWrap: "anywhere",
              color: `var(--${tone})`,
              background: `var(--${tone}-tint)`,
            }}
          >
            <Mono>
              {isAdded ? "+" : "−"} {line}
            </Mono>
          </div>
        );
      })}
    </Stack>
  );
}
