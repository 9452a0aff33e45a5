import type { ComponentType } from "react";
import { createBrowserRouter, type RouteObject } from "react-router";
import { AuditPage } from "@/features/audit/AuditPage";
import { AdoptionPage } from "@/features/existing/AdoptionPage";
import { FilesPage } from "@/features/existing/FilesPage";
import { MovesPage } from "@/features/existing/MovesPage";
import { FleetPage } from "@/features/fleet/FleetPage";
import { InboxPage } from "@/features/inbox/InboxPage";
import { DocumentPage } from "@/features/incidents/DocumentPage";
import { LooksPage } from "@/features/incidents/LooksPage";
import { PurgePage, PurgesPage } from "@/features/incidents/purges";
import { QuarantinePage, QuarantinesPage } from "@/features/incidents/quarantines";
import { SweepPage, SweepsPage } from "@/features/incidents/sweeps";
import { TracePage } from "@/features/incidents/TracePage";
import { CallsPage } from "@/features/me/CallsPage";
import { MachinesPage, MyLooksPage, MyMemoriesPage } from "@/features/me/pages";
import { RepositoriesPage } from "@/features/me/RepositoriesPage";
import { DeadLettersPage, ReceiptsPage } from "@/features/outbox/pages";
import { OverviewPage } from "@/features/overview/OverviewPage";
import { HistoryPage } from "@/features/policy/HistoryPage";
import { PolicyPage } from "@/features/policy/PolicyPage";
import { PoolPage } from "@/features/pools/PoolPage";
import { PoolsPage } from "@/features/pools/PoolsPage";
import { TesterPage } from "@/features/pools/TesterPage";
import { UnpinnedPage } from "@/features/pools/UnpinnedPage";
import { MatrixPage } from "@/features/sources/MatrixPage";
import { TokensPage } from "@/features/sources/TokensPage";
import { HoldsPage } from "@/features/teams/HoldsPage";
import { InvitationsPage } from "@/features/teams/InvitationsPage";
import { JobRulesPage } from "@/features/teams/JobRulesPage";
import { MappingsPage, MembersPage } from "@/features/teams/MembersPage";
import { PeoplePage } from "@/features/teams/PeoplePage";
import { TeamsPage } from "@/features/teams/TeamsPage";
import { Frame } from "./Frame";
import { Crash, Home, KnownTeam, NotFound, Only, TeamHome } from "./guards";

const pages = (byPath: Record<string, ComponentType>): RouteObject[] =>
  Object.entries(byPath).map(([path, Component]) => ({ path, Component }));

const ofTeam: RouteObject[] = [
  { index: true, Component: TeamHome },
  ...pages({
    members: MembersPage,
    policy: PolicyPage,
    pools: PoolsPage,
    "pools/tester": TesterPage,
    "pools/:pool": PoolPage,
    "existing/files": FilesPage,
  }),
  {
    element: <Only to="teamOverseer" />,
    children: pages({
      inbox: InboxPage,
      "members/invitations": InvitationsPage,
      "members/mappings": MappingsPage,
      "members/jobs": JobRulesPage,
      "policy/history": HistoryPage,
      "pools/unpinned": UnpinnedPage,
      sources: MatrixPage,
      "sources/tokens": TokensPage,
      incidents: TracePage,
      "incidents/documents/:id": DocumentPage,
      "incidents/quarantines": QuarantinesPage,
      "incidents/quarantines/:id": QuarantinePage,
      "incidents/purges": PurgesPage,
      "incidents/purges/:id": PurgePage,
      "incidents/sweeps": SweepsPage,
      "incidents/sweeps/:id": SweepPage,
      "incidents/looks": LooksPage,
      existing: AdoptionPage,
      "existing/moves": MovesPage,
      outbox: ReceiptsPage,
      "outbox/dead-letters": DeadLettersPage,
    }),
  },
];

const all: RouteObject[] = [
  { index: true, Component: Home },
  { element: <Only to="overseer" />, children: pages({ overview: OverviewPage, audit: AuditPage }) },
  {
    element: <Only to="adminOrAuditor" />,
    children: pages({ people: PeoplePage, fleet: FleetPage, holds: HoldsPage }),
  },
  { path: "teams/:team", Component: KnownTeam, children: [{ element: <Only to="teamMember" />, children: ofTeam }] },
  ...pages({
    teams: TeamsPage,
    me: MachinesPage,
    "me/memories": MyMemoriesPage,
    "me/repositories": RepositoriesPage,
    "me/calls": CallsPage,
    "me/looks": MyLooksPage,
    "*": NotFound,
  }),
];

export const router = createBrowserRouter(
  [{ path: "/", Component: Frame, ErrorBoundary: Crash, children: [{ ErrorBoundary: Crash, children: all }] }],
  { basename: "/ui" },
);
