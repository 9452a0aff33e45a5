import * as mantine from "@mantine/core";
import { createContext, use, useId, useLayoutEffect, useState, type ComponentType, type ReactNode } from "react";
import { Notice } from "./tones";

/** Why a form was refused. With a field, which is a name or a path such as "pins[0].tags[1]", it says what is wrong there. */
export interface Refusal extends Error {
  field?: string;
  complaint?: string;
}

/** What to say beside the field of this name, if the refusal is about it or about one of its entries. */
export function complaintAbout(name: string | undefined, { field = "", complaint }: Partial<Refusal>) {
  if (!name || !complaint || !field.startsWith(name)) {
    return undefined;
  }
  const entry = /^\[(\d+)\]$/.exec(field.slice(name.length));
  if (entry) {
    return `Entry ${Number(entry[1]) + 1} ${complaint}`;
  }
  return field === name ? `This ${complaint}` : undefined;
}

const Refused = createContext<{ refusal?: Refusal | null; onShown?: (refusal: Refusal) => void }>({});

/** Shows a refusal beside the field that it names, or below the fields if none of them has that name. */
export function RefusedFields({ refusal, children }: { refusal: Refusal | null; children: ReactNode }) {
  const [shown, onShown] = useState<Refusal>();
  return (
    <Refused value={{ refusal, onShown }}>
      {children}
      {refusal && refusal !== shown && <Notice tone="bad">{refusal.message}</Notice>}
    </Refused>
  );
}

interface FieldProps {
  name?: string;
  error?: ReactNode;
}

function showingRefusals<Props extends FieldProps>(Input: ComponentType<Props>) {
  return function Field(props: Props) {
    const { refusal, onShown } = use(Refused);
    const complaint = refusal ? complaintAbout(props.name, refusal) : undefined;
    const id = useId();
    useLayoutEffect(() => {
      if (refusal && complaint) {
        onShown?.(refusal);
        const input = document.getElementById(id);
        input?.focus({ preventScroll: true });
        input?.scrollIntoView({ block: "center" });
      }
    }, [refusal, complaint, onShown, id]);
    return <Input {...props} id={id} error={complaint ?? props.error} />;
  };
}

export const Autocomplete = showingRefusals<mantine.AutocompleteProps>(mantine.Autocomplete);
export const MultiSelect = showingRefusals<mantine.MultiSelectProps>(mantine.MultiSelect);
export const NativeSelect = showingRefusals<mantine.NativeSelectProps>(mantine.NativeSelect);
export const NumberInput = showingRefusals<mantine.NumberInputProps>(mantine.NumberInput);
export const Select = showingRefusals<mantine.SelectProps>(mantine.Select);
export const TagsInput = showingRefusals<mantine.TagsInputProps>(mantine.TagsInput);
export const Textarea = showingRefusals<mantine.TextareaProps>(mantine.Textarea);
export const TextInput = showingRefusals<mantine.TextInputProps>(mantine.TextInput);
