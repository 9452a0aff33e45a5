import { Checkbox } from "@mantine/core";
import { Plus } from "lucide-react";
import { useNavigate } from "react-router";
import { api, body } from "@/api/client";
import { Action, type Fields } from "@/ui/Action";
import { TextInput } from "@/ui/fields";
import { teamPath } from "./paths";
import { useMe } from "./session";

/** What a name in a path must be like, checked here since one with a slash or only dots would reach another route. */
export const HANDLE = {
  pattern: "\\s*[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._\\-]{0,63}\\s*",
  title: "Up to 64 letters, digits, dots, underscores or hyphens, starting with a letter or digit",
  autoComplete: "off",
  required: true,
};

export function NewTeam() {
  const me = useMe();
  const navigate = useNavigate();
  const create = async (field: Fields) => {
    const made = await body(
      api.PUT("/api/teams/{team}", { params: { path: { team: field("name") } }, body: { ifPolicyVersion: 0 } }),
    );
    if (field("join") && me.id) {
      await api.PUT("/api/teams/{team}/members/{id}", {
        params: { path: { team: made.name, id: me.id } },
        body: { role: "owner" },
      });
    }
    return made;
  };
  return (
    <Action
      label="New team"
      verb="Make team"
      title="New team"
      look="primary"
      icon={Plus}
      run={create}
      done="The team is ready."
      onDone={({ name }) => navigate(teamPath(name, "members"))}
    >
      <TextInput
        name="name"
        label="Name"
        description="Letters, digits, dots and hyphens. It cannot be changed later."
        data-autofocus
        {...HANDLE}
      />
      <Checkbox
        name="join"
        defaultChecked
        label="Join it as an owner"
        description="Only a team's members browse its memories and connect agents to it."
      />
    </Action>
  );
}
