import { Badge, Select } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import {
  Boxes,
  Brain,
  Database,
  FolderInput,
  Gauge,
  Inbox,
  Laptop,
  MonitorCheck,
  Scale,
  ScrollText,
  Send,
  ShieldAlert,
  SlidersHorizontal,
  UserCog,
  Users,
  type LucideIcon,
} from "lucide-react";
import { useEffect } from "react";
import { NavLink, useMatch, useNavigate } from "react-router";
import { useAllTeams } from "@/domain/directory";
import { useInboxCount } from "@/domain/notes/queries";
import { auditPath, teamPath } from "@/domain/paths";
import { useMe, useRights } from "@/domain/session";
import classes from "./Frame.module.css";

/** The team in the URL, or else the one last visited, or else one's own. */
function useCurrentTeam(names: string[]) {
  const me = useMe();
  const named = useMatch("/teams/:team/*")?.params.team;
  const inUrl = names.find((name) => name === named);
  const [last, setLast] = useLocalStorage({ key: "memgate-team", defaultValue: "", getInitialValueInEffect: false });
  useEffect(() => {
    if (inUrl) {
      setLast(inUrl);
    }
  }, [inUrl, setLast]);
  return [inUrl, last, me.teams[0]?.name, names[0]].find((name) => name && names.includes(name));
}

export function Navigation({ onNavigate }: { onNavigate: () => void }) {
  const me = useMe();
  const names = (useAllTeams().data ?? me.teams).map(({ name }) => name);
  const team = useCurrentTeam(names);
  const { oversees, manages } = useRights(team);
  const waiting = useInboxCount(team, manages).data;
  const section = useMatch("/teams/:team/:section/*")?.params.section;
  const navigate = useNavigate();
  const link = (label: string, Icon: LucideIcon, to: string, badge?: number) => (
    <NavLink to={to} end={to === "/teams"} className={classes.link} onClick={onNavigate}>
      <Icon size={17} /> {label}
      {Boolean(badge) && (
        <Badge ml="auto" size="sm" px={7}>
          {badge}
        </Badge>
      )}
    </NavLink>
  );
  const switchTo = (other: string) => {
    const seesSection = me.seesAll || me.teams.some(({ name, role }) => name === other && role === "owner");
    void navigate(teamPath(other, section && seesSection ? section : "pools"));
  };
  return (
    <>
      {me.overseesAny && link("Overview", Gauge, "/overview")}
      {link("My memory", Brain, "/me")}
      {team && (
        <>
          <div className={classes.heading}>Team</div>
          <Select
            aria-label="Current team"
            mb={6}
            data={names}
            value={team}
            searchable={names.length > 8}
            allowDeselect={false}
            onOptionSubmit={switchTo}
          />
          {link("Pools", Database, teamPath(team, "pools"))}
          {manages && link("Inbox", Inbox, teamPath(team, "inbox"), waiting)}
          {link("Members", Users, teamPath(team, "members"))}
          {link("Policy", SlidersHorizontal, teamPath(team, "policy"))}
          {oversees && link("Sources", Laptop, teamPath(team, "sources"))}
          {oversees && link("Incidents", ShieldAlert, teamPath(team, "incidents"))}
          {oversees && link("Outbox", Send, teamPath(team, "outbox"))}
          {link("Existing memories", FolderInput, teamPath(team, "existing", ...(oversees ? [] : ["files"])))}
        </>
      )}
      <div className={classes.heading}>Organisation</div>
      {link("Teams", Boxes, "/teams")}
      {me.seesAll && link("People", UserCog, "/people")}
      {me.seesAll && link("Fleet", MonitorCheck, "/fleet")}
      {me.seesAll && link("Legal holds", Scale, "/holds")}
      {me.overseesAny && link("Audit", ScrollText, me.seesAll || !oversees ? "/audit" : auditPath({ team }))}
    </>
  );
}
