import type { operations } from "@/api/schema";
import { withFilters } from "@/ui/filters";

export type AuditFilters = NonNullable<operations["exportAuditCsv"]["parameters"]["query"]>;

export const teamPath = (team: string, ...rest: string[]) =>
  `/teams/${[team, ...rest].map(encodeURIComponent).join("/")}`;

export const documentPath = (team: string, id: string) => teamPath(team, "incidents", "documents", id);

/** Only a shared side has a page. */
export const poolPath = (team: string | undefined, pool: string, shared = true) =>
  team && shared && /^(shared|repository):/.test(pool) ? teamPath(team, "pools", pool) : undefined;

export const auditPath = (filters: AuditFilters) => withFilters("/audit", filters);
