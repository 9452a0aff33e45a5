import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { EyeOff } from "lucide-react";
import type { PrivateLook } from "@/api/schema";
import { TextInput } from "@/ui/fields";
import { Empty } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Label, Time } from "@/ui/text";
import { Person } from "./Person";

export function ReasonField() {
  return (
    <TextInput
      name="reason"
      label="Reason"
      description="It goes into the audit log."
      autoComplete="off"
      required
      data-autofocus
    />
  );
}

const LOOKS = { document: "Read a document", search: "Searched", sweep: "Swept for a value" };

export function LookTable({ query, by }: { query: UseInfiniteQueryResult<PrivateLook[]>; by: "member" | "team" }) {
  return (
    <PagedTable
      label="Private looks"
      query={query}
      rowKey={(look) => look.id}
      empty={
        <Empty icon={EyeOff} title="Nobody has looked">
          Only an admin can look into a private pool, during an incident and with a reason. Each look is shown to the
          member whose pool it is.
        </Empty>
      }
      columns={[
        { title: "When", cell: (look) => <Time value={look.createdAt} exact /> },
        { title: "Who looked", cell: (look) => <Label>{look.createdBy}</Label> },
        {
          title: by === "member" ? "Whose pools" : "Team",
          cell: (look) => (by === "member" ? <Person of={look} team={look.team} /> : <Label>{look.team}</Label>),
        },
        { title: "How", cell: (look) => LOOKS[look.kind] },
        { title: "Reason", kind: "prose", cell: (look) => <bdi>{look.reason}</bdi> },
      ]}
    />
  );
}
