import { Button, Group, Modal, Stack, type ButtonProps } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { RefusedFields } from "./fields";

/** The text of a form's field, by its name. */
export type Fields = (name: string) => string;

interface FormProps<Result> {
  title: string;
  /** The submit button's text. */
  verb: string;
  destructive?: boolean;
  run: (fields: Fields) => Promise<Result>;
  /** Announced on success. */
  done?: string;
  onDone?: (result: Result) => unknown;
  /** Replaces the form on success, for a result that is shown only once. */
  result?: (result: Result) => ReactNode;
  children: ReactNode;
}

/** A dialog that asks before it changes something, and stays open with the reason if the change fails. */
export function ActionDialog<Result>({
  opened,
  close,
  ...form
}: FormProps<Result> & { opened: boolean; close: () => void }) {
  return (
    <Modal opened={opened} onClose={close} title={form.title} size={520} closeOnClickOutside={!form.result}>
      <ActionForm {...form} close={close} />
    </Modal>
  );
}

interface ActionProps<Result> extends Omit<FormProps<Result>, "verb"> {
  label: string;
  verb?: string;
  icon?: LucideIcon;
  look?: keyof typeof LOOKS;
  /** Asked before the dialog opens, which it does only on a yes. */
  mayOpen?: () => Promise<boolean>;
}

export const ROW_BUTTON = { variant: "default", size: "compact-sm", fz: "xs" } satisfies ButtonProps;

const LOOKS = {
  primary: {},
  secondary: { variant: "default" },
  row: ROW_BUTTON,
} satisfies Record<string, ButtonProps>;

/** A button that opens an {@link ActionDialog}. */
export function Action<Result>({
  label,
  verb = label,
  icon: Icon,
  look = "row",
  mayOpen,
  ...form
}: ActionProps<Result>) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button
        {...LOOKS[look]}
        c={form.destructive && look !== "primary" ? "var(--bad)" : undefined}
        leftSection={Icon && <Icon size={15} />}
        aria-haspopup="dialog"
        onClick={mayOpen ? () => void mayOpen().then((may) => may && open()) : open}
      >
        {label}
      </Button>
      <ActionDialog {...form} verb={verb} opened={opened} close={close} />
    </>
  );
}

function ActionForm<Result>(props: FormProps<Result> & { close: () => void }) {
  const { verb, destructive, run, done, onDone, result, close, children } = props;
  // The second click of a double click can arrive before the button shows as busy.
  const isSent = useRef(false);
  const change = useMutation({
    mutationFn: run,
    // A result may hold a token, which should not outlive the dialog.
    gcTime: 0,
    onError: () => {
      isSent.current = false;
    },
    onSuccess: (value) => {
      if (done) {
        notifications.show({ message: done, color: "teal" });
      }
      if (!result) {
        close();
      }
      onDone?.(value);
    },
  });
  if (result && change.isSuccess) {
    return (
      <Stack>
        {result(change.data)}
        <Button ml="auto" onClick={close} autoFocus>
          Done
        </Button>
      </Stack>
    );
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, to any form that the dialog's button is in.
        event.stopPropagation();
        if (isSent.current) {
          return;
        }
        isSent.current = true;
        const data = new FormData(event.currentTarget);
        change.mutate((name) => ((data.get(name) as string | null) ?? "").trim());
      }}
    >
      <Stack>
        <RefusedFields refusal={change.error}>{children}</RefusedFields>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button
            type="submit"
            color={destructive ? "red" : undefined}
            loading={change.isPending}
            disabled={change.isSuccess}
          >
            {verb}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
