import { Button, Fieldset, Group, Modal, Paper, Stack, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useState } from "react";
import { useBlocker } from "react-router";
import type { Policy, Team } from "@/api/schema";
import { RefusedFields } from "@/ui/fields";
import { Notice } from "@/ui/tones";
import { changesBetween } from "./changes";
import { PolicyFrame } from "./PolicyFrame";
import { usePolicyCheck } from "./queries";
import { RetentionSection } from "./RetentionSection";
import { Review } from "./Review";
import { GuardsSection, LimitsSection, PinsSection, PoolsSection } from "./sections";
import { SharingSection } from "./SharingSection";

export function PolicyPage() {
  return <PolicyFrame>{(current, isEditable) => <Editor current={current} isEditable={isEditable} />}</PolicyFrame>;
}

function Editor({ current, isEditable }: { current: Team; isEditable: boolean }) {
  // Only what was edited is kept, so it lies on top of a version that somebody else saves meanwhile.
  const [edits, setEdits] = useState<Partial<Policy>>({});
  const policy = { ...current.policy, ...edits };
  const isChanged = changesBetween(current.policy, policy).length > 0;
  const check = usePolicyCheck(current.name);
  const change = (part: Partial<Policy>) => {
    check.reset();
    setEdits((earlier) => ({ ...earlier, ...part }));
  };
  const discard = () => {
    check.reset();
    setEdits({});
  };
  const section = { policy, isEditable, change };
  return (
    <>
      {!isEditable && (
        <Notice>
          {current.managedByTeamsFile
            ? "The teams file sets this policy, so it can be changed only there."
            : "Only the team's owners and admins can change this policy."}
        </Notice>
      )}
      <Fieldset variant="unstyled" m={0} disabled={!isEditable}>
        <Stack>
          <RefusedFields refusal={check.error}>
            <PoolsSection {...section} />
            <PinsSection {...section} />
            <SharingSection {...section} />
            <RetentionSection {...section} />
            <GuardsSection {...section} />
            <LimitsSection {...section} />
          </RefusedFields>
        </Stack>
      </Fieldset>
      {isChanged && (
        <Paper pos="sticky" bottom={16} p="sm" pl="md" shadow="lg" withBorder style={{ zIndex: 10 }}>
          <Group gap="xs">
            <Text size="sm" fw={500} flex={1} c={check.error ? "var(--bad)" : undefined}>
              {check.error ? `Not saved. ${check.error.message}` : "Unsaved changes"}
            </Text>
            <Button variant="default" onClick={discard}>
              Discard
            </Button>
            <Review
              label="Review and save"
              look="primary"
              current={current}
              policy={policy}
              mayOpen={() =>
                check.mutateAsync(policy).then(
                  () => true,
                  () => false,
                )
              }
              onSaved={discard}
            />
          </Group>
          <LeaveWarning />
        </Paper>
      )}
    </>
  );
}

function LeaveWarning() {
  const blocker = useBlocker(({ currentLocation, nextLocation }) => currentLocation.pathname !== nextLocation.pathname);
  useWindowEvent("beforeunload", (event) => event.preventDefault());
  return (
    <Modal opened={blocker.state === "blocked"} onClose={() => blocker.reset?.()} title="Leave without saving?">
      <Text size="sm">Your changes to the policy will be lost.</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={() => blocker.reset?.()}>
          Stay
        </Button>
        <Button color="red" onClick={() => blocker.proceed?.()}>
          Leave
        </Button>
      </Group>
    </Modal>
  );
}
