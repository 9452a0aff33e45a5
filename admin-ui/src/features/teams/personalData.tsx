import { Button, Group, Modal, Radio, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Download } from "lucide-react";
import type { Person } from "@/api/schema";
import { handleOf, isHandleOf, nameInFull } from "@/domain/people";
import { Action, ROW_BUTTON, type Fields } from "@/ui/Action";
import { TextInput } from "@/ui/fields";
import { count } from "@/ui/format";
import { Detail } from "@/ui/text";
import { Notice, Status } from "@/ui/tones";
import { handOver, HandoverFields } from "./handover";
import { erase, useErasure } from "./queries";

export function ExportPerson({ person }: { person: Person }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button {...ROW_BUTTON} aria-haspopup="dialog" onClick={open}>
        Export
      </Button>
      <Modal opened={opened} onClose={close} title={`Export the data of ${nameInFull(person)}`} size={520}>
        <Stack>
          <Text size="sm">
            The file has their profile, roles, machines, audit events, a record of each write, and their text in shared
            pools. The export is audited.
          </Text>
          <Notice>It has no private text. They download that themselves, under My memory.</Notice>
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
            <Button
              component="a"
              download
              href={`/api/people/${person.id}/export`}
              leftSection={<Download size={15} />}
              onClick={close}
            >
              Download
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}

export function ErasePerson({ person }: { person: Person }) {
  return (
    <Action
      label="Erase"
      verb="Erase for good"
      title={`Erase ${nameInFull(person)}?`}
      destructive
      done="They are erased. Their memories are being deleted."
      run={(field) =>
        isHandleOf(person, field("handle"))
          ? handOver(person, field, () => submit(person, field))
          : Promise.reject(new Error(`That is not ${handleOf(person)}, so nothing was erased.`))
      }
    >
      <Text size="sm">
        Their access ends, their private memories are deleted from every store, and their name, email and machines are
        removed from all but the audit log. This cannot be undone.
      </Text>
      {person.issuer !== "memgate" && (
        <Notice tone="warning">
          Disable {person.email ?? "them"} at the identity provider first, or they can sign in again as a new person.
        </Notice>
      )}
      <HandoverFields person={person} />
      <Choices />
      <TextInput name="handle" label={`Type ${handleOf(person)} to confirm`} required autoComplete="off" />
    </Action>
  );
}

export function EraseAgain({ person }: { person: Person }) {
  const erasure = useErasure(person.id).data;
  if (!erasure || (erasure.state === "done" && erasure.sharedMemories === "delete")) {
    return null;
  }
  return (
    <Action
      label="Erase again"
      title={`Repeat the erasure of ${person.name}?`}
      destructive
      done="The erasure is running again."
      run={(field) => submit(person, field)}
    >
      <Text size="sm">The stores are asked again to delete whatever they still hold.</Text>
      <Choices deleted={erasure.sharedMemories === "delete"} />
    </Action>
  );
}

export function ErasureState({ person }: { person: Person }) {
  const erasure = useErasure(person.id).data;
  if (erasure?.state !== "erasing") {
    return erasure && <Status>Erased</Status>;
  }
  return (
    <>
      <Status tone="info">Erasing</Status>
      <Detail>{erasure.remaining > 0 ? `${count(erasure.remaining, "document")} to go` : "Finishing"}</Detail>
    </>
  );
}

function Choices({ deleted = false }: { deleted?: boolean }) {
  return (
    <>
      <Radio.Group name="shared" label="What they wrote to shared pools" defaultValue={deleted ? "delete" : "keep"}>
        <Stack gap="xs" mt={6}>
          <Radio
            value="keep"
            label="Keep it"
            description="Teams go on recalling it, with no author. The text itself is not changed."
            disabled={deleted}
          />
          <Radio
            value="delete"
            label="Delete it"
            description="The notes and shared transcripts that they began, in every team. Their edits to a teammate's note stay."
          />
        </Stack>
      </Radio.Group>
      <TextInput
        name="reason"
        label="Reason"
        description="It stays in the audit log, so give a ticket's number and not their name."
        required
        maxLength={500}
      />
    </>
  );
}

const submit = (person: Person, field: Fields) =>
  erase(person.id, field("reason"), field("shared") === "delete" ? "delete" : "keep");
