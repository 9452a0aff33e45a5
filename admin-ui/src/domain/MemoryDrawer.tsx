import { Anchor, Button, Drawer, Group, Stack, Title } from "@mantine/core";
import { Share2 } from "lucide-react";
import { Link } from "react-router";
import type { Memory } from "@/api/schema";
import { withFilters } from "@/ui/filters";
import { bytes, count } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Loaded } from "@/ui/states";
import { Facts, Label, Mono, Time } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { WholeText } from "./memoryText";
import { DeleteMemory, FlagNote, SupersedeNote, ToggleStanding } from "./notes/actions";
import { AddNote } from "./notes/AddNote";
import { EditNote } from "./notes/EditNote";
import { NoteHistory } from "./notes/NoteHistory";
import { describeUse, isInReview, NoteMarks } from "./notes/outcomes";
import { useMemory, useOpenPools } from "./notes/queries";
import { auditPath, documentPath, teamPath } from "./paths";
import { Person } from "./Person";
import { PoolLabel } from "./pools";
import { useRights } from "./session";
import { DeliveryStatus, describeRemovals } from "./statuses";

export function MemoryDrawer({ team, id, close }: { team: string; id?: string; close: () => void }) {
  return (
    <Drawer opened={id !== undefined} onClose={close} title="Memory" position="right" size={700}>
      {id && <MemoryDetails key={id} team={team} id={id} close={close} />}
    </Drawer>
  );
}

function MemoryDetails({ team, id, close }: { team: string; id: string; close: () => void }) {
  const { oversees } = useRights(team);
  const query = useMemory(team, id);
  return (
    <Loaded query={query}>
      {({ memory, partial }) => (
        <Stack>
          {partial && <Notice tone="warning">The store did not give all of this text.</Notice>}

          <WholeText text={memory.text} />
          {memory.supersededBy === memory.id && (
            <Notice>This was superseded or forgotten before it was imported, so agents do not recall it.</Notice>
          )}
          {memory.supersededBy && memory.supersededBy !== memory.id && (
            <Notice>
              Agents no longer recall this.{" "}
              <Anchor
                component={Link}
                underline="always"
                to={withFilters(memory.shared ? teamPath(team, "pools", memory.pool) : "/me/memories", {
                  memory: memory.supersededBy,
                  team: !memory.shared && team,
                })}
              >
                See the note that took its place
              </Anchor>
              .
            </Notice>
          )}
          {memory.rejected && (
            <Notice tone="warning">
              An owner rejected this{memory.rejection ? `: ${memory.rejection}` : "."} Edit it to send it for review
              again. If it proposes a change to a note that has changed since, edit that note instead.
            </Notice>
          )}
          <Actions team={team} memory={memory} close={close} />
          <Facts
            of={{
              Title: memory.title && !memory.text?.startsWith(memory.title) && memory.title,
              Pool: <PoolLabel pool={memory.pool} shared={memory.shared} />,
              Kind: (
                <Group gap="xs">
                  {memory.kind === "note" && "Note"}
                  <NoteMarks memory={memory} />
                </Group>
              ),
              "First written, as its file says": memory.importedFrom && (
                <>
                  <bdi>{memory.importedFrom}</bdi>, <Time value={memory.createdAt} exact />
                </>
              ),
              Use: memory.shared && describeUse(memory),
              Document: <Mono>{memory.id}</Mono>,
              "Client's id": memory.customId && <Mono>{memory.customId}</Mono>,
              "Taken out": describeRemovals(memory.removals),
              Metadata: Object.keys(memory.metadata ?? {}).length > 0 && <Mono>{JSON.stringify(memory.metadata)}</Mono>,
            }}
          />
          {(memory.shared || memory.supersededBy) && memory.kind === "note" && (
            <NoteHistory team={team} memory={memory} />
          )}
          {memory.writeCount > 0 && (
            <Title order={3} fz="sm" mt="xs">
              Provenance: {count(memory.writeCount, "write")} in its present text
            </Title>
          )}
          {memory.writes.map((write, index) => (
            <Panel key={index}>
              <Facts
                of={{
                  Member: <Person of={write} team={team} />,
                  Machine: write.machine,
                  CLI: write.cli,
                  "Source, as claimed": write.source,
                  Written: <Time value={write.writtenAt} exact />,
                  Size: bytes(write.bytes),
                  Delivery: <DeliveryStatus state={write.state} />,
                  Reason: write.reason,
                  Request: (
                    <Label mono to={oversees ? auditPath({ team, requestId: write.requestId }) : undefined}>
                      {write.requestId}
                    </Label>
                  ),
                }}
              />
            </Panel>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}

function Actions({ team, memory, close }: { team: string; memory: Memory; close: () => void }) {
  const { role, oversees } = useRights(team);
  const shown = { team, memory, look: "secondary" } as const;
  const isLive = !memory.supersededBy;
  const isLiveAndShared = isLive && memory.shared;
  return (
    <Group gap="xs">
      {isLive && memory.canEdit && <EditNote team={team} id={memory.id} look="secondary" />}
      {isLiveAndShared && memory.canEdit && <SupersedeNote {...shown} />}
      {isLiveAndShared && memory.canEdit && role === "owner" && <ToggleStanding {...shown} />}
      {isLiveAndShared && <FlagNote {...shown} />}
      {!memory.shared && !isInReview(memory) && role !== "reader" && <SharePassage team={team} memory={memory} />}
      {oversees && (
        <Button component={Link} to={documentPath(team, memory.id)} variant="default">
          Investigate
        </Button>
      )}
      {memory.canDelete && <DeleteMemory team={team} id={memory.id} look="secondary" onDone={close} />}
    </Group>
  );
}

/** It starts from what is selected in the text. With nothing selected it starts empty, so that no transcript is shared whole by a slip. */
function SharePassage({ team, memory }: { team: string; memory: Memory }) {
  const pools = (useOpenPools(team).data ?? [])
    .map(({ pool }) => pool)
    .sort((one, other) => Number(other === memory.pool) - Number(one === memory.pool));
  const passage = () => getSelection()?.toString().trim() || (memory.kind === "note" && memory.text) || "";
  return (
    pools.length > 0 && (
      <AddNote
        team={team}
        pools={pools}
        label="Share a passage"
        title="Share with your team"
        icon={Share2}
        passage={passage}
      />
    )
  );
}
