import { FileInput, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";
import type { ImportOutcome } from "@/api/schema";
import { useOpenPools } from "@/domain/notes/queries";
import { poolName } from "@/domain/pools";
import { Action } from "@/ui/Action";
import { Select } from "@/ui/fields";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { LongTable } from "@/ui/Table";
import { Notice } from "@/ui/tones";
import { importFile, undoImport } from "./queries";

/** Stands for the importer's private user pool, which has a tag and no label. */
const OWN = "own";

const target = (pool: string) => (pool === OWN ? { tag: "sm_project_default" } : { pool });

export function ImportFile({ team }: { team: string }) {
  const [file, setFile] = useState<File | null>(null);
  const [pool, setPool] = useState<string | null>(null);
  const pools = useOpenPools(team).data ?? [];
  return (
    <Action
      label="Import"
      title="Import a file"
      icon={Upload}
      look="primary"
      run={() =>
        file && pool ? importFile(team, target(pool), file) : Promise.reject(new Error("Choose a file and a pool."))
      }
      onDone={() => setFile(null)}
      result={(outcome) => <Done team={team} outcome={outcome} />}
    >
      <FileInput
        label="File"
        description="JSON Lines, up to 10,000 lines and 16 MB."
        value={file}
        onChange={setFile}
        required
      />
      <Select
        label="Pool"
        placeholder="Choose a pool"
        searchable
        value={pool}
        onChange={setPool}
        required
        data={[
          ...pools.map((one) => ({ value: one.pool, label: poolName(one.pool) })),
          { value: OWN, label: "My private user pool" },
        ]}
      />
      {file && pool && <Trial team={team} file={file} pool={pool} />}
    </Action>
  );
}

function Trial({ team, file, pool }: { team: string; file: File; pool: string }) {
  const trial = useQuery({
    queryKey: ["import trial", team, pool, file.name, file.size, file.lastModified],
    queryFn: () => importFile(team, { ...target(pool), trial: true }, file),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Loaded query={trial}>
      {(outcome) => (
        <Notice
          tone={outcome.refused.length > 0 || (pool !== OWN && outcome.visibility.private > 0) ? "warning" : "info"}
        >
          Nothing is stored yet. <Readers team={team} outcome={outcome} />
          {outcome.refused.length > 0 && ` ${count(outcome.refused.length, "line")} cannot be imported.`}
        </Notice>
      )}
    </Loaded>
  );
}

function Readers({ team, outcome: { visibility, pool } }: { team: string; outcome: ImportOutcome }) {
  const whyPrivate = pool.startsWith("private:")
    ? ""
    : ", as transcripts, personal notes or text that was private in the export";
  return [
    visibility.team > 0 && `For everybody in ${team}: ${count(visibility.team, "line")}.`,
    visibility.review > 0 && `For an owner to review: ${count(visibility.review, "line")}.`,
    visibility.private > 0 && `For you alone${whyPrivate}: ${count(visibility.private, "line")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function Done({ team, outcome }: { team: string; outcome: ImportOutcome }) {
  const { id, imported, refused, warnings } = outcome;
  const [deleted, setDeleted] = useState<number>();
  if (deleted !== undefined) {
    return <Notice>The import is undone: {count(deleted, "document")} deleted.</Notice>;
  }
  return (
    <Stack>
      <Notice tone={refused.length + warnings.length > 0 ? "warning" : "good"}>
        {count(imported, "line")} imported{refused.length > 0 && `, ${number(refused.length)} refused`}.{" "}
        <Readers team={team} outcome={outcome} />
      </Notice>
      <LongTable
        label="Lines that need a look"
        rowKey={({ line }) => String(line)}
        empty={null}
        rows={[
          ...refused,
          ...warnings.map(({ line, message }) => ({ line, message: `Imported as an ordinary note. ${message}` })),
        ]}
        columns={[
          { title: "Line", kind: "number", cell: ({ line }) => number(line) },
          { title: "Why", kind: "prose", cell: ({ message }) => message },
        ]}
      />
      {id && imported > 0 && (
        <div>
          <Action
            label="Undo the import"
            verb="Undo"
            title="Undo this import?"
            destructive
            look="secondary"
            run={() => undoImport(team, id)}
            onDone={(undone) => setDeleted(undone.deleted)}
          >
            <Text size="sm">
              The documents that it made are deleted. One that was there before, and that it only corrected, stays.
            </Text>
          </Action>
        </div>
      )}
    </Stack>
  );
}
