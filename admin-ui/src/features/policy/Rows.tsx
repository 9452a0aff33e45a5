import { ActionIcon, Button, Group, Stack } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Muted } from "@/ui/text";

interface RowsProps<Row> {
  noun: string;
  rows: Row[];
  blank: NoInfer<Row>;
  isEditable: boolean;
  onChange: (rows: Row[]) => void;
  children: (row: Row, edit: (part: Partial<Row>) => void, index: number) => ReactNode;
}

/** A list of like rows, which an editor can add to and take from. */
export function Rows<Row>({ noun, rows, blank, isEditable, onChange, children }: RowsProps<Row>) {
  return (
    <Stack gap="sm">
      {rows.map((row, index) => (
        <Group key={index} gap="xs" align="flex-start" role="group" aria-label={`${noun} ${index + 1}`}>
          {children(row, (part) => onChange(rows.with(index, { ...row, ...part })), index)}
          {isEditable && (
            <ActionIcon
              variant="default"
              size="input-sm"
              mt={22}
              aria-label={`Remove ${noun} ${index + 1}`}
              onClick={() => onChange(rows.toSpliced(index, 1))}
            >
              <Trash2 size={15} />
            </ActionIcon>
          )}
        </Group>
      ))}
      {isEditable ? (
        <Button
          variant="default"
          size="xs"
          mr="auto"
          leftSection={<Plus size={14} />}
          onClick={() => onChange([...rows, blank])}
        >
          Add a {noun}
        </Button>
      ) : (
        rows.length === 0 && <Muted>None.</Muted>
      )}
    </Stack>
  );
}
