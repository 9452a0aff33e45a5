import { Stack } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError } from "@/api/client";
import type { Memory } from "@/api/schema";
import { Person } from "@/domain/Person";
import { Action } from "@/ui/Action";
import { Textarea } from "@/ui/fields";
import { Loaded } from "@/ui/states";
import { Notice } from "@/ui/tones";
import { announce } from "./outcomes";
import { editNote, useMemory } from "./queries";
import { TextDiff } from "./TextDiff";

interface Props {
  team: string;
  id: string;
  look?: "row" | "secondary";
  /** Runs once the edit has been taken. */
  afterwards?: () => Promise<unknown>;
}

export function EditNote({ team, id, look, afterwards }: Props) {
  const queries = useQueryClient();
  const save = async (text: string, version: number) => {
    try {
      const written = await editNote(team, id, text, version);
      announce(written, "The note is edited.");
      await afterwards?.();
    } catch (failure) {
      if (failure instanceof ApiError && failure.status === 409) {
        await queries.invalidateQueries({ queryKey: ["memory", team, id] });
      }
      throw failure;
    }
  };
  return (
    <Action
      label="Edit"
      verb="Save"
      title="Edit this note"
      look={look}
      run={(field) => save(field("text"), Number(field("version")))}
    >
      <PresentText team={team} id={id} />
    </Action>
  );
}

/** A list holds only the start of a note, so the whole is fetched when the dialog opens. */
function PresentText({ team, id }: { team: string; id: string }) {
  return <Loaded query={useMemory(team, id)}>{({ memory }) => <Fields memory={memory} />}</Loaded>;
}

/** What was typed stays when somebody else's edit arrives, and their change is shown before it can be replaced. */
function Fields({ memory }: { memory: Memory }) {
  const [opened] = useState(memory);
  return (
    <Stack gap="sm">
      <input type="hidden" name="version" value={memory.version} />
      <Textarea
        name="text"
        label="Text"
        description={memory.shared && "The present text is kept in the note's history."}
        defaultValue={opened.text ?? ""}
        autosize
        minRows={5}
        maxRows={16}
        required
        autoFocus
      />
      {memory.version !== opened.version && (
        <>
          <Notice tone="warning">
            <Person of={memory.writes[0] ?? {}} /> has changed this note since you opened it, as shown below. Saving now
            replaces their text.
          </Notice>
          <TextDiff before={opened.text ?? ""} after={memory.text ?? ""} />
        </>
      )}
    </Stack>
  );
}
