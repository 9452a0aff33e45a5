import { Button, Group } from "@mantine/core";
import { useQuery, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Hit, Memory, Provenance } from "@/api/schema";
import { TextInput } from "@/ui/fields";
import { useFilters } from "@/ui/filters";
import { count } from "@/ui/format";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { Paged } from "@/ui/Table";
import { Label, Muted, Time } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { MemoryDrawer } from "./MemoryDrawer";
import { Excerpt, Excerpts, MainSource } from "./memoryText";
import { DeleteMemory } from "./notes/actions";
import { EditNote } from "./notes/EditNote";
import { describeUse, NoteMarks } from "./notes/outcomes";
import { Person } from "./Person";
import { PoolLabel } from "./pools";
import { DeliveryStatus } from "./statuses";
import { WhyThisResult } from "./WhyThisResult";

/** A write that was just accepted has no text in the store yet. Each look is audited, so the waiting is short. */
export const isArriving = (memory: Memory) =>
  memory.status === "queued" && Date.now() - Date.parse(memory.updatedAt) < 30_000;

interface Props {
  team: string;
  /** The shared pool, or for one's private memories perhaps one of their pools. */
  pool?: string;
  isPrivate?: boolean;
  list: UseInfiniteQueryResult<Memory[]>;
  search: (query: string) => Promise<{ hits: Hit[]; unsearchedPools: number; partial: boolean; stale: boolean }>;
  empty: ReactNode;
  /** Stands above the list, and not above a search's hits. */
  heading?: ReactNode;
}

export function MemoryBrowser({ team, pool, isPrivate, list, search, empty, heading }: Props) {
  const [{ memory: opened }, set] = useFilters("memory");
  // Unlike a filter, a search is kept out of the URL, and so out of the browser's history and proxies' logs.
  const [query, setQuery] = useState("");
  const found = useQuery({
    queryKey: ["hits", team, pool, isPrivate, query],
    queryFn: () => search(query),
    enabled: query !== "",
  });
  const inPool = (label: string) => isPrivate && <PoolLabel pool={label} shared={false} />;
  const actions = (id: string, canDelete: boolean) => (
    <>
      <Button variant="default" size="compact-sm" fz="xs" onClick={() => set({ memory: id })}>
        Details
      </Button>
      {canDelete && isPrivate && <DeleteMemory team={team} id={id} />}
    </>
  );
  return (
    <>
      <SearchBox
        onSearch={(words) =>
          words !== "" && words === query ? void found.refetch({ cancelRefetch: false }) : setQuery(words)
        }
      />
      {query && found.data?.partial && (
        <Notice tone="warning">
          Some hits may be missing.{" "}
          {found.data.unsearchedPools > 0
            ? `The search left out ${count(found.data.unsearchedPools, "pool")} that you wrote to least recently. Choose a pool to search it.`
            : "A store did not answer, or some text was held back."}
        </Notice>
      )}
      {query && found.data?.stale && (
        <Notice tone="warning">The store did not answer. These hits are from earlier.</Notice>
      )}
      <Panel flush>
        {!query && heading}
        {query ? (
          <Loaded query={found}>
            {({ hits }) =>
              hits.length === 0 ? (
                <Empty icon={SearchX} title="No memory matches">
                  Try other words. A memory that was only just saved may take a moment to be found.
                </Empty>
              ) : (
                <Excerpts label="Hits">
                  {hits.map((hit, index) => (
                    <Excerpt
                      key={index}
                      text={hit.text}
                      facts={
                        <>
                          {inPool(hit.pool)}
                          {hit.write ? <Writer write={hit.write} /> : "The store names no document for this"}
                          {hit.write && !hit.certain && <MainSource />}
                          <WhyThisResult hit={hit} />
                        </>
                      }
                      actions={hit.documentId && actions(hit.documentId, hit.canDelete)}
                    />
                  ))}
                </Excerpts>
              )
            }
          </Loaded>
        ) : (
          <Paged query={list}>
            {(memories) =>
              memories.length === 0 ? (
                empty
              ) : (
                <Excerpts label="Memories">
                  {memories.map((memory) => (
                    <Excerpt
                      key={memory.id}
                      text={memory.text ?? memory.title ?? <Muted>There is no preview. Open Details to read it.</Muted>}
                      facts={
                        <>
                          {inPool(memory.pool)}
                          <NoteMarks memory={memory} />
                          {memory.firstWrite && (
                            <Writer write={memory.firstWrite} isSettled={memory.supersededBy !== null} />
                          )}
                          {memory.importedFrom && (
                            <span>
                              Imported, as written by <bdi>{memory.importedFrom}</bdi> <Time value={memory.createdAt} />
                            </span>
                          )}
                          {memory.shared && !memory.supersededBy && <span>{describeUse(memory)}</span>}
                        </>
                      }
                      actions={
                        <>
                          {memory.canEdit && !memory.supersededBy && <EditNote team={team} id={memory.id} />}
                          {actions(memory.id, memory.canDelete)}
                        </>
                      }
                    />
                  ))}
                </Excerpts>
              )
            }
          </Paged>
        )}
      </Panel>
      <MemoryDrawer team={team} id={opened} close={() => set({ memory: undefined })} />
    </>
  );
}

function Writer({ write, isSettled }: { write: Provenance; isSettled?: boolean }) {
  return (
    <>
      <Person of={write} />
      <Label>{`${write.cli} on ${write.machine}`}</Label>
      <Time value={write.writtenAt} />
      {!isSettled && write.state !== "processed" && <DeliveryStatus state={write.state} />}
    </>
  );
}

function SearchBox({ onSearch }: { onSearch: (query: string) => void }) {
  const [typed, setTyped] = useState("");
  return (
    <form
      role="search"
      aria-label="Memories"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(typed.trim());
      }}
    >
      <Group gap="xs">
        <TextInput
          type="search"
          flex={1}
          aria-label="Search memories"
          placeholder="Search as an agent would"
          leftSection={<Search size={14} />}
          value={typed}
          onChange={({ currentTarget: { value } }) => {
            setTyped(value);
            if (value === "") {
              onSearch("");
            }
          }}
        />
        <Button type="submit" variant="default">
          Search
        </Button>
      </Group>
    </form>
  );
}
