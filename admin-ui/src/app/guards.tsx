import { Button } from "@mantine/core";
import { CircleAlert, Compass, Lock } from "lucide-react";
import { Link, Navigate, Outlet, useLocation } from "react-router";
import { ApiError } from "@/api/client";
import { useTeamPolicy } from "@/domain/directory";
import { teamPath } from "@/domain/paths";
import { useMe, useTeam } from "@/domain/session";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty } from "@/ui/states";

const START = (
  <Button component={Link} to="/" variant="default">
    Go to the start
  </Button>
);

export function Home() {
  return <Navigate to={useMe().overseesAny ? "/overview" : "/me"} replace />;
}

export function TeamHome() {
  return <Navigate to="members" replace />;
}

const AUDIENCES = {
  adminOrAuditor: "admins and auditors",
  overseer: "admins, auditors and the owners of teams",
  teamOverseer: "admins, auditors and this team's owners",
  teamMember: "admins, auditors and this team's members",
};

export function Only({ to }: { to: keyof typeof AUDIENCES }) {
  const me = useMe();
  const { team, oversees, sees } = useTeam();
  const allowed = { adminOrAuditor: me.seesAll, overseer: me.overseesAny, teamOverseer: oversees, teamMember: sees };
  // The key keeps one team's rows and drafts from showing under another's name.
  return allowed[to] ? (
    <Outlet key={team} />
  ) : (
    <Page title="No access">
      <Panel flush>
        <Empty icon={Lock} title="Your role does not cover this page" action={START}>
          It is for {AUDIENCES[to]}.
        </Empty>
      </Panel>
    </Page>
  );
}

/** Leads to a team's one address, whatever letter case was typed, and shows no page of a team that does not exist. */
export function KnownTeam() {
  const { team, sees } = useTeam();
  const { pathname, search } = useLocation();
  const folded = team.toLowerCase();
  if (team !== folded) {
    return <Navigate to={pathname.replace(/^\/teams\/[^/]+/i, () => teamPath(folded)) + search} replace />;
  }
  return sees ? <IfItExists team={team} /> : <Outlet />;
}

function IfItExists({ team }: { team: string }) {
  const { error } = useTeamPolicy(team);
  return error instanceof ApiError && error.status === 404 ? (
    <NotFound title={`There is no team called “${team}”`} />
  ) : (
    <Outlet />
  );
}

export function NotFound({ title = "There is no page at this address" }: { title?: string }) {
  return (
    <Page title="Not found">
      <Panel flush>
        <Empty icon={Compass} title={title} action={START} />
      </Panel>
    </Page>
  );
}

export function Crash() {
  const reload = (
    <Button variant="default" onClick={() => location.reload()}>
      Reload
    </Button>
  );
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This page could not be shown" action={reload}>
        The gateway may have been upgraded since you opened it.
      </Empty>
    </div>
  );
}
