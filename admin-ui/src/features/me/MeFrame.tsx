import type { ReactNode } from "react";
import { Page } from "@/ui/Page";

const TABS = [
  { label: "My machines", to: "/me" },
  { label: "Private memories", to: "/me/memories" },
  { label: "Repositories", to: "/me/repositories" },
  { label: "Why didn't my agent remember?", to: "/me/calls" },
  { label: "Who looked", to: "/me/looks" },
];

export function MeFrame({ children }: { children: ReactNode }) {
  return (
    <Page
      title="My memory"
      description="Your agents, what they keep for you alone, and what became of each call."
      tabs={TABS}
    >
      {children}
    </Page>
  );
}
