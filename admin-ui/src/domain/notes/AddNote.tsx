import { Button, Checkbox, Group, Modal, Radio, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { useRef, useState } from "react";
import type { NotePreview } from "@/api/schema";
import { NativeSelect, RefusedFields, Textarea } from "@/ui/fields";
import { Notice } from "@/ui/tones";
import { WholeText } from "@/domain/memoryText";
import { poolName } from "@/domain/pools";
import { useRights } from "@/domain/session";
import { describeRemovals } from "@/domain/statuses";
import { announce } from "./outcomes";
import { addNote, previewNote } from "./queries";

interface Props {
  team: string;
  /** The pools to choose from, the likeliest first. */
  pools: string[];
  label: string;
  title: string;
  icon?: LucideIcon;
  /** Gives the text to start from. With it the note is always shown before it is shared, since it comes from private text. */
  passage?: () => string;
}

/** Adds a note to a shared pool. If the guards change it, or the pool has one like it, that is shown before anything is saved. */
export function AddNote({ label, icon: Icon, title, passage, ...form }: Props) {
  const [start, setStart] = useState<string>();
  return (
    <>
      <Button
        variant={passage && "default"}
        leftSection={Icon && <Icon size={15} />}
        aria-haspopup="dialog"
        // Pressing a button would otherwise clear the selection that is to be shared.
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => setStart(passage?.() ?? "")}
      >
        {label}
      </Button>
      <Modal opened={start !== undefined} onClose={() => setStart(undefined)} title={title} size={560}>
        <Form {...form} start={start ?? ""} isPassage={passage !== undefined} close={() => setStart(undefined)} />
      </Modal>
    </>
  );
}

function Form({
  team,
  pools,
  start,
  isPassage,
  close,
}: Pick<Props, "team" | "pools"> & { start: string; isPassage: boolean; close: () => void }) {
  const { role } = useRights(team);
  const [note, setNote] = useState({ pool: pools[0] ?? "", text: start, standing: false, supersedes: "" });
  const [preview, setPreview] = useState<NotePreview>();
  const isSent = useRef(false);
  const send = useMutation({
    mutationFn: async () => {
      const seen = preview ?? (await previewNote(team, note.pool, note.text));
      if (!preview && (isPassage || seen.similar.length > 0 || seen.text.trim() !== note.text.trim())) {
        setPreview(seen);
        isSent.current = false;
        return;
      }
      announce(
        await addNote(team, note.pool, {
          text: seen.text,
          standing: note.standing,
          supersedes: note.supersedes || undefined,
        }),
        "The memory is added.",
      );
      close();
    },
    onError: () => {
      isSent.current = false;
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!isSent.current) {
          isSent.current = true;
          send.mutate();
        }
      }}
    >
      <Stack>
        <RefusedFields refusal={send.error}>
          {preview ? (
            <Preview
              team={team}
              preview={preview}
              supersedes={note.supersedes}
              choose={(supersedes) => setNote({ ...note, supersedes })}
            />
          ) : (
            <>
              {isPassage && (
                <NativeSelect
                  label="Pool"
                  data={pools.map((pool) => ({ value: pool, label: poolName(pool) }))}
                  value={note.pool}
                  onChange={(event) => setNote({ ...note, pool: event.currentTarget.value })}
                />
              )}
              <Textarea
                name="text"
                label="Text"
                description={
                  isPassage
                    ? "Word it so that it stands alone. Nothing will lead from the note to your transcript."
                    : "Every agent in the team, and in any team that subscribes to the pool, can recall it."
                }
                autosize
                minRows={5}
                maxRows={16}
                maxLength={20_000}
                required
                data-autofocus
                value={note.text}
                onChange={(event) => setNote({ ...note, text: event.currentTarget.value })}
              />
              {role === "owner" && (
                <Checkbox
                  label="Standing note"
                  description="Given at the start of every session in this pool."
                  checked={note.standing}
                  onChange={(event) => setNote({ ...note, standing: event.currentTarget.checked })}
                />
              )}
            </>
          )}
        </RefusedFields>
        <Group justify="flex-end" gap="xs">
          {preview && (
            <Button
              variant="default"
              mr="auto"
              onClick={() => {
                setPreview(undefined);
                setNote({ ...note, supersedes: "" });
              }}
            >
              Back
            </Button>
          )}
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          {/* The second click of a double click on Preview must not land on Share. */}
          <Button
            type="submit"
            loading={send.isPending}
            disabled={preview?.text.trim() === ""}
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {!isPassage ? "Add" : preview ? "Share" : "Preview"}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

function Preview({
  team,
  preview,
  supersedes,
  choose,
}: {
  team: string;
  preview: NotePreview;
  supersedes: string;
  choose: (id: string) => void;
}) {
  const removed = describeRemovals(preview.removals);
  if (preview.text.trim() === "") {
    return <Notice tone="warning">The guards would leave nothing of this text: {removed}.</Notice>;
  }
  return (
    <>
      <Text size="sm">
        {preview.visibility === "review"
          ? `The owners of ${team} will review exactly this, under your name:`
          : `Everybody in ${team}, and in any team that subscribes to the pool, will be able to read exactly this, under your name:`}
      </Text>
      <WholeText text={preview.text} />
      {removed && <Notice tone="warning">The guards took out: {removed}.</Notice>}
      {preview.similar.length > 0 && (
        <Radio.Group label="The pool already has a note like this" value={supersedes} onChange={choose}>
          <Stack gap="xs" mt="xs">
            <Radio value="" label="Keep both" />
            {preview.similar.map(({ id, text, exact }) => (
              <Radio
                key={id}
                value={id}
                label={exact ? "Supersede this exact copy" : "Supersede this one"}
                description={<bdi>{text}</bdi>}
              />
            ))}
          </Stack>
        </Radio.Group>
      )}
    </>
  );
}
