import { Button, Group } from "@mantine/core";

import { Footprints, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Trace } from "@/api/schema";
import { DocumentState } from "@/domain/documents";
import { Excerpt, Excerpts, MainSource } from "@/domain/memoryText";
import { documentPath } from "@/domain/paths";
import { Person } from "@/domain/Person";
import { PoolLabel, poolName } from "@/domain/pools";
import { useTeam } from "@/domain/session";
import { NativeSelect, TextInput } from "@/ui/fields";
import { Panel } from "@/ui/Panel";
import { Empty, Loading } from "@/ui/states";
import { Label, Muted, Time } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { IncidentsFrame } from "./parts";
import { useTrace } from "./queries";

export function TracePage() {
  const { team, manages } = useTeam();
  const navigate = useNavigate();
  const { asked, ask, tracing } = useTrace(team);
  const [by, setBy] = useState(asked?.by ?? (manages ? "text" : "id"));
  const [typed, setTyped] = useState(asked?.typed ?? "");
  return (
    <IncidentsFrame>
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          // An auditor reads no text, so goes straight to what the ledger knows.
          if (manages) {
            ask({ by, typed });
          } else {
            void navigate(documentPath(team, typed.trim()));
          }
        }}
      >
        <Group gap="xs">
          {manages && (
            <NativeSelect
              aria-label="Trace by"
              data={[
                { value: "text", label: "By sentence" },
                { value: "id", label: "By id" },
              ]}
              value={by}
              onChange={(event) => setBy(event.currentTarget.value)}
            />
          )}
          <TextInput
            flex="1 1 14rem"
            aria-label={by === "text" ? "Sentence" : "Id"}
            placeholder={by === "text" ? "Something that an agent recalled" : "The id of a document"}
            autoComplete="off"
            required
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
          <Button type="submit" loading={tracing.isFetching}>
            Trace
          </Button>
        </Group>
      </form>
      {tracing.isError && <Notice tone="bad">{tracing.error.message}</Notice>}
      {tracing.isLoading && <Loading />}
      {tracing.isSuccess && <Matches trace={tracing.data} byId={asked?.by === "id"} />}
      {!asked && (
        <Panel flush>
          <Empty icon={Footprints} title="Where did a memory come from?">
            {manages
              ? "Paste a sentence that an agent recalled. The team's shared pools are searched, quarantined documents included."
              : "Give a document's whole id, as the audit log has it, to see who wrote and received it."}
          </Empty>
        </Panel>
      )}
    </IncidentsFrame>
  );
}

export function Matches({ trace: { matches, unsearched }, byId }: { trace: Trace; byId?: boolean }) {
  const { team } = useTeam();
  return (
    <>
      {unsearched.length > 0 && (
        <Notice tone="warning">
          Not searched: {unsearched.map(({ pool, error }) => `${poolName(pool)} (${error})`).join(", ")}.
        </Notice>
      )}
      <Panel flush>
        {matches.length === 0 ? (
          <Empty icon={SearchX} title="Nothing matches">
            Try fewer words, or start a sweep for an exact value.
          </Empty>
        ) : (
          <Excerpts label="Matches">
            {matches.map(({ pool, text, document, write, certain }, index) => (
              <Excerpt
                key={index}
                text={
                  text ?? (
                    <Muted>{`${byId ? "Document" : "Exactly this sentence, in document"} ${document?.id ?? ""}`}</Muted>
                  )
                }
                facts={
                  <>
                    <PoolLabel team={team} pool={pool} shared={document?.shared} />
                    {write ? (
                      <>
                        <Person of={write} team={team} />
                        <Label>{`${write.cli} on ${write.machine}`}</Label>
                        <Time value={write.createdAt} />
                        {!certain && <MainSource />}
                      </>
                    ) : document ? (
                      "Several tokens wrote in this document"
                    ) : (
                      "The store names no document for this"
                    )}
                    {document && (
                      <DocumentState
                        deleted={document.deletedAt !== null}
                        quarantined={document.quarantineIds.length > 0}
                      />
                    )}
                  </>
                }
                actions={
                  document && (
                    <Button
                      component={Link}
                      to={documentPath(team, document.id)}
                      variant="default"
                      size="compact-sm"
                      fz="xs"
                    >
                      Investigate
                    </Button>
                  )
                }
              />
            ))}
          </Excerpts>
        )}
      </Panel>
    </>
  );
}
