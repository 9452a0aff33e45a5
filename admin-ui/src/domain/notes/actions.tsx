import { Group, Radio, Text } from "@mantine/core";
import type { Memory } from "@/api/schema";
import { Action } from "@/ui/Action";
import { WholeText } from "@/domain/memoryText";
import { useRights } from "@/domain/session";
import { Textarea } from "@/ui/fields";
import { announce } from "./outcomes";
import { addNote, deleteMemory, flagNote, setStanding } from "./queries";

interface Props {
  team: string;
  memory: Memory;
  look?: "row" | "secondary";
}

export function SupersedeNote({ team, memory, look }: Props) {
  const standing = useRights(team).role === "owner" && memory.standing;
  return (
    <Action
      label="Supersede"
      title="Replace this note with a new one"
      look={look}
      run={(field) => addNote(team, memory.pool, { text: field("text"), supersedes: memory.id, standing })}
      onDone={(written) => announce(written, "The new note has taken its place.")}
    >
      <WholeText text={memory.text} />
      <Textarea
        name="text"
        label="New note"
        description={`The old one is kept, and no longer recalled.${standing ? " The new one will be a standing note." : ""}`}
        autosize
        minRows={4}
        required
        data-autofocus
      />
    </Action>
  );
}

export function FlagNote({ team, memory, look }: Props) {
  return (
    <Action
      label="Flag"
      title="Tell the owners about this note"
      look={look}
      done="The owners will find it in their inbox."
      run={(field) => flagNote(team, memory.id, field("kind") === "stale" ? "stale" : "wrong", field("reason"))}
    >
      <Radio.Group name="kind" label="The note is" defaultValue="wrong">
        <Group mt={6}>
          <Radio value="wrong" label="Wrong" />
          <Radio value="stale" label="Stale" />
        </Group>
      </Radio.Group>
      <Textarea
        name="reason"
        label="Reason"
        description="Agents still recall the note until an owner acts."
        rows={3}
        maxLength={1000}
        required
        data-autofocus
      />
    </Action>
  );
}

export function ToggleStanding({ team, memory: { id, standing }, look }: Props) {
  return (
    <Action
      label={standing ? "End standing" : "Make standing"}
      look={look}
      title={standing ? "Make this an ordinary note?" : "Give this note in every session?"}
      done={standing ? "It is an ordinary note again." : "It is a standing note."}
      run={() => setStanding(team, id, !standing)}
    >
      <Text size="sm">
        {standing
          ? "Agents will then recall it only when it fits the prompt."
          : "Every agent in this pool will get it when a session starts, whatever the prompt. Only owners can edit it."}
      </Text>
    </Action>
  );
}

export function DeleteMemory({
  team,
  id,
  look,
  onDone,
}: {
  team: string;
  id: string;
  look?: Props["look"];
  onDone?: () => void;
}) {
  return (
    <Action
      label="Delete"
      title="Delete this memory?"
      destructive
      look={look}
      done="The memory is deleted."
      run={async () => {
        await deleteMemory(team, id);
        onDone?.();
      }}
    >
      <Text size="sm">
        Agents stop recalling it at once, and its whole document and history are deleted, unless a legal hold keeps them
        for admins. This cannot be undone.
      </Text>
    </Action>
  );
}
