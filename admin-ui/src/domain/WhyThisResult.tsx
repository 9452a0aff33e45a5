import { Anchor, Popover, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Hit } from "@/api/schema";

function Reason({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Text size="sm" style={{ overflowWrap: "anywhere" }}>
      <strong>{label}:</strong> {children}
    </Text>
  );
}

/** Rounded down, so that a hit just under a threshold never seems to reach it. */
const figure = (value: number) => (Math.floor(value * 100 + 1e-9) / 100).toFixed(2);

/** A hit's score, and on request what matched and whether a plugin would show it. */
export function WhyThisResult({ hit }: { hit: Hit }) {
  const { grounds } = hit;
  return (
    <>
      <span>
        Score {figure(hit.score)}
        {!hit.worthShowing && ", too low for plugins"}
      </span>
      {hit.timesSaved > 1 && <span>Saved {hit.timesSaved} times</span>}
      <Popover width={360} position="bottom-start" shadow="md" withArrow>
        <Popover.Target>
          <Anchor component="button" type="button" fz="xs">
            Why this result?
          </Anchor>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack gap={6}>
            {grounds ? (
              <>
                <Reason label="Words matched">{grounds.words.join(", ") || "None."}</Reason>
                <Reason label="Meaning">
                  {grounds.closeness === null
                    ? "Not compared, so the score comes from the words alone."
                    : `${figure(grounds.closeness)}, where 0 is unrelated and 1 is the same.`}
                </Reason>
              </>
            ) : (
              <Reason label="What matched">Supermemory gives a score, and does not say what matched.</Reason>
            )}
            <Reason label="Plugins">
              {hit.worthShowing
                ? "Would show it, unless better hits take its place. They ask for a score of 0.55, and some for 0.60."
                : "Would leave it out of a prompt. They ask for a score of 0.55 or more."}
            </Reason>
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </>
  );
}
