import { Group, Stack, Text, Title } from "@mantine/core";
import type { Memory, NoteVersion } from "@/api/schema";
import { Person } from "@/domain/Person";
import { Action } from "@/ui/Action";
import { Loaded } from "@/ui/states";
import { Label, Time } from "@/ui/text";
import { Status } from "@/ui/tones";
import { WholeText } from "@/domain/memoryText";
import { announce } from "./outcomes";
import { restoreNote, useHistory } from "./queries";
import { TextDiff } from "./TextDiff";

type Step = Pick<NoteVersion, "version" | "text" | "write"> & Partial<NoteVersion>;

/** Each version with what its writer changed in the one before, newest first. */
export function NoteHistory({ team, memory }: { team: string; memory: Memory }) {
  const latest = memory.writes.find(({ state }) => state !== "failed");
  const present: Step[] =
    latest && !memory.supersededBy ? [{ version: memory.version, text: memory.text ?? "", write: latest }] : [];
  return (
    <Loaded query={useHistory(team, memory.id)}>
      {({ earlier }) =>
        earlier.length > 0 && (
          <Stack component="section" aria-label="History" gap="sm">
            <Title order={3} fz="sm" mt="xs">
              History
            </Title>
            {[...present, ...earlier].map((step: Step, index, steps) => {
              const before = steps[index + 1];
              return (
                <Stack key={step.version} gap={6}>
                  <Group gap="2px 12px" fz="xs" c="dimmed" mih={26}>
                    <Text span size="xs" fw={600}>
                      {present.includes(step)
                        ? "Now"
                        : step.version < 1
                          ? "Before the import"
                          : `Version ${step.version}`}
                    </Text>
                    {step.version > 0 && (
                      <>
                        <Person of={step.write} />
                        <Label>{`${step.write.cli} on ${step.write.machine}`}</Label>
                        <Time value={step.write.writtenAt} />
                      </>
                    )}
                    {step.origin?.byline && (
                      <span>
                        Written by <bdi>{step.origin.byline}</bdi> <Time value={step.origin.writtenAt} />, as the file
                        says
                      </span>
                    )}
                    {step.superseded && <Status>Superseded</Status>}
                    {!present.includes(step) && memory.canEdit && (
                      <Group ml="auto">
                        <Restore team={team} memory={memory} step={step} />
                      </Group>
                    )}
                  </Group>
                  {before ? <TextDiff before={before.text} after={step.text} /> : <WholeText text={step.text} />}
                </Stack>
              );
            })}
          </Stack>
        )
      }
    </Loaded>
  );
}

function Restore({ team, memory, step }: { team: string; memory: Memory; step: Step }) {
  return (
    <Action
      label="Restore"
      title="Restore this text?"
      run={() => restoreNote(team, memory.id, step.version, memory.version)}
      onDone={(written) => announce(written, "The text is restored.")}
    >
      <TextDiff before={memory.text ?? ""} after={step.text} />
      {memory.supersededBy && <Text size="sm">Agents will recall this note again, beside any that superseded it.</Text>}
    </Action>
  );
}
