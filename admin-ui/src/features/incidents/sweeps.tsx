import { Checkbox } from "@mantine/core";
import { CircleCheck, Radar } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import type { Sweep } from "@/api/schema";
import { ReasonField } from "@/domain/incidents";
import { teamPath } from "@/domain/paths";
import { useMe, useTeam } from "@/domain/session";
import { Action } from "@/ui/Action";
import { Textarea } from "@/ui/fields";
import { count, moment, sentence } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable } from "@/ui/Table";
import { Facts, Label } from "@/ui/text";
import { Notice, Status } from "@/ui/tones";
import { DocumentList, IncidentsFrame, Meter, Who } from "./parts";
import { StartPurge } from "./purges";
import { startSweep, useSweep, useSweeps } from "./queries";

const TONES = { running: "info", done: "good", failed: "bad", interrupted: "warning" } as const;

const state = (sweep: Sweep) => <Status tone={TONES[sweep.state]}>{sentence(sweep.state)}</Status>;
const scope = (sweep: Sweep) => (sweep.includePrivate ? "Shared and private pools" : "Shared pools");
const checked = (sweep: Sweep) => (
  <Meter label="Checked" done={sweep.checked} total={sweep.total} isRunning={sweep.state === "running"} />
);

export function SweepsPage() {
  const { team, manages } = useTeam();
  return (
    <IncidentsFrame actions={manages && <StartSweep />}>
      <Panel flush>
        <PagedTable
          label="Sweeps"
          query={useSweeps(team)}
          rowKey={({ id }) => id}
          empty={
            <Empty icon={Radar} title="No sweeps">
              A sweep looks through the team's documents for an exact value, such as a leaked key.
            </Empty>
          }
          columns={[
            {
              title: "Reason",
              cell: ({ id, reason }) => <Label to={teamPath(team, "incidents", "sweeps", id)}>{reason}</Label>,
            },
            { title: "Covers", cell: scope },
            { title: "Started by", cell: (sweep) => <Who name={sweep.createdBy} at={sweep.createdAt} /> },
            { title: "State", cell: state },
            { title: "Checked", cell: checked },
          ]}
        />
      </Panel>
    </IncidentsFrame>
  );
}

function StartSweep() {
  const { team } = useTeam();
  const { isAdmin } = useMe();
  const navigate = useNavigate();
  return (
    <Action
      label="Start a sweep"
      verb="Start"
      title="Sweep for a leaked value"
      look="primary"
      icon={Radar}
      run={(field) =>
        startSweep(team, { value: field("value"), reason: field("reason"), includePrivate: field("private") !== "" })
      }
      onDone={({ id }) => navigate(teamPath(team, "incidents", "sweeps", id))}
    >
      {/* A one-line field would turn a pasted key's line breaks into spaces, and the sweep would find nothing. */}
      <Textarea
        name="value"
        label="Value"
        description="The exact text, of 8 characters or more. It is neither stored nor logged."
        rows={3}
        minLength={8}
        autoComplete="off"
        spellCheck={false}
        required
        data-autofocus
      />
      <ReasonField />
      {isAdmin && (
        <Checkbox
          name="private"
          label="Include private pools"
          description="Their members will see that you looked, and why."
        />
      )}
    </Action>
  );
}

export function SweepPage() {
  const { team, manages } = useTeam();
  const { id = "" } = useParams();
  const query = useSweep(id);
  const among = (ids?: string[] | null) => {
    const wanted = new Set(ids);
    return query.data?.documents?.filter((document) => wanted.has(document.id)) ?? [];
  };
  const found = among(query.data?.found);
  const unread = among(query.data?.unread);
  const unpurged = found.filter(({ purged }) => !purged);
  return (
    <Page
      title="Sweep"
      badges={query.data && state(query.data)}
      parent={{ label: "Sweeps", to: teamPath(team, "incidents", "sweeps") }}
      actions={
        manages &&
        unpurged.length > 0 && (
          <StartPurge target={{ documentIds: unpurged.map((document) => document.id) }} documents={unpurged} />
        )
      }
    >
      <Loaded query={query}>
        {(sweep) => (
          <>
            {(sweep.state === "failed" || sweep.state === "interrupted") && (
              <Notice tone="bad">
                The sweep stopped early{sweep.error && ` (${sweep.error})`}, so it proves nothing about the rest. Start
                another.
              </Notice>
            )}
            <Panel>
              <Facts
                of={{
                  Reason: sweep.reason,
                  Covers: scope(sweep),
                  Started: `${moment(sweep.createdAt)}, by ${sweep.createdBy}`,
                  Checked: checked(sweep),
                }}
              />
            </Panel>
            {sweep.found === null && (
              <Notice>This sweep covered private pools, so only admins see what it found.</Notice>
            )}
            {sweep.found && (found.length > 0 || sweep.state === "done") && (
              <Panel flush title={`Found in ${count(found.length, "document")}`}>
                <DocumentList
                  label="Found"
                  documents={found}
                  empty={<Empty icon={CircleCheck} title="The value is in none of the documents checked" />}
                />
              </Panel>
            )}
            {unread.length > 0 && (
              <Panel
                flush
                title={`${count(unread.length, "document")} could not be read`}
                description="The value may be in these too."
              >
                <DocumentList label="Unread" documents={unread} />
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
