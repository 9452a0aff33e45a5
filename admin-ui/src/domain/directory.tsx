import { type SelectProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { everyPage } from "@/api/paging";
import { Select } from "@/ui/fields";
import { ChoiceFilter } from "@/ui/filters";
import { nameInFull } from "./people";
import { useMe } from "./session";

export const ROLES = [
  { value: "member", label: "Member: reads and writes shared pools" },
  { value: "reader", label: "Reader: only reads shared pools" },
  { value: "owner", label: "Owner: also runs the team" },
];

export function useAllTeams() {
  return useQuery({
    queryKey: ["all teams"],
    queryFn: () => everyPage((cursor) => api.GET("/api/teams", { params: { query: { cursor, limit: 500 } } })),
    select: (pages) => pages.flatMap((page) => page.teams),
    staleTime: 60_000,
  });
}

export function useTeamPolicy(team: string) {
  return useQuery({
    queryKey: ["team", team],
    queryFn: () => body(api.GET("/api/teams/{team}", { params: { path: { team } } })),
  });
}

export function useAllMembers(team: string) {
  return useQuery({
    queryKey: ["all members", team],
    queryFn: () =>
      everyPage((cursor) =>
        api.GET("/api/teams/{team}/members", { params: { path: { team }, query: { cursor, limit: 500 } } }),
      ),
    select: (pages) => pages.flatMap((page) => page.members),
  });
}

/** Chooses among the teams that one oversees. */
export function TeamFilter({ none }: { none: string }) {
  const me = useMe();
  const all = useAllTeams().data ?? [];
  const teams = me.seesAll ? all : me.teams.filter(({ role }) => role === "owner");
  return (
    <ChoiceFilter name="team" label="Team" choices={[["", none], ...teams.map(({ name }) => [name, name] as const)]} />
  );
}

export const personChoice = (person: { id: string; name: string; email: string | null }) => ({
  value: person.id,
  label: nameInFull(person),
});

export function MemberSelect({ team, ...select }: { team: string } & SelectProps) {
  const members = useAllMembers(team);
  return (
    <Select
      label="Member"
      placeholder="Choose a member"
      nothingFoundMessage="Nobody by that name"
      searchable
      allowDeselect={false}
      limit={50}
      data={members.data?.map(personChoice)}
      error={members.error?.message}
      {...select}
    />
  );
}
