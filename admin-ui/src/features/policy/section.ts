import type { Policy } from "@/api/schema";

/** What each section of the editor is given. Its fields are named by their paths, as the gateway's refusals name them. */
export interface SectionProps {
  policy: Policy;
  isEditable: boolean;
  change: (part: Partial<Policy>) => void;
}
