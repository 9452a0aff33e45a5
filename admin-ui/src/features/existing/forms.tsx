import { Progress, Radio, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { CopyStep, OldNamespace } from "@/api/schema";
import { MemberSelect } from "@/domain/directory";
import { Action } from "@/ui/Action";
import { TextInput } from "@/ui/fields";
import { count, number } from "@/ui/format";
import { Loaded } from "@/ui/states";
import { Facts, Mono } from "@/ui/text";
import { Notice } from "@/ui/tones";
import { adopt, copy, useEstimate, type Source } from "./queries";

const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export function Adopt({ team, upstream, row }: { team: string; upstream: string; row: OldNamespace }) {
  const { namespace, kind } = row;
  const suggested = row.suggestions.find((owner) => owner.team === team);
  const [shared, setShared] = useState(kind === "repository" || suggested?.memberId === null);
  return (
    <Action
      label="Adopt"
      title="Adopt this namespace"
      done="It is adopted."
      run={(field) => {
        // Without a member the request would mean the whole team.
        if (!shared && !field("member")) {
          return Promise.reject(new Error("Choose a member."));
        }
        return adopt(team, {
          upstream,
          namespace,
          tag: field("tag") || undefined,
          memberId: shared ? undefined : field("member"),
        });
      }}
    >
      <Text size="sm">
        <Mono>{namespace}</Mono> becomes part of a pool in {team}. Nothing is copied, and you can undo it.
      </Text>
      <Radio.Group label="Who reads it" value={String(shared)} onChange={(value) => setShared(value === "true")}>
        <Stack gap="xs" mt={6}>
          <Radio value="false" label="One member" disabled={kind === "repository"} />
          <Radio value="true" label="The whole team, if no document is personal" disabled={kind === "personal"} />
        </Stack>
      </Radio.Group>
      {!shared && <MemberSelect team={team} name="member" defaultValue={suggested?.memberId} required />}
      {!shared && !suggested?.memberId && (
        <Notice tone="warning">Nothing shows whose this is. The member will read all of it, transcripts too.</Notice>
      )}
      <TextInput
        name="tag"
        label="Tag"
        description="It joins the pool that this tag leads to."
        placeholder={namespace}
      />
    </Action>
  );
}

export function Copy({ team, source }: { team: string; source: Source }) {
  const [step, setStep] = useState<CopyStep>();
  return (
    <Action
      label="Copy"
      title="Copy the project documents"
      run={(field) => copy(team, { ...source, tag: field("tag") }, setStep).finally(() => setStep(undefined))}
      result={(copied) => (
        <Text size="sm">
          The pool now has {count(copied, "document")} from this namespace, besides any that the team has edited.
        </Text>
      )}
    >
      <Text size="sm">
        Personal documents and transcripts stay behind in <Mono>{source.namespace}</Mono>. Keep this page open. If the
        copy stops, start it again: nothing is stored twice.
      </Text>
      <Estimate team={team} source={source} />
      <TextInput
        name="tag"
        label="Tag"
        description="They go to the shared pool that this tag leads to."
        defaultValue={source.namespace}
        required
      />
      {step && <Progress aria-label="Progress" value={(100 * step.seen) / Math.max(1, step.total)} />}
    </Action>
  );
}

function Estimate({ team, source }: { team: string; source: Source }) {
  return (
    <Loaded query={useEstimate(team, source)}>
      {({ projectDocuments, personalDocuments, dollars }) => (
        <Facts
          of={{
            "Project documents": number(projectDocuments),
            "Left behind": number(personalDocuments),
            "Cost in Supermemory": dollars < 0.01 ? "Under $0.01" : `About ${DOLLARS.format(dollars)} at list price`,
          }}
        />
      )}
    </Loaded>
  );
}
