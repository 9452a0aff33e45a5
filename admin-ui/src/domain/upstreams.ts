import type { Upstream } from "@/api/schema";

/** What each cause of failure means, and what to do about it. */
const CAUSES: Record<Upstream["failing"][number], string> = {
  key_rejected:
    "It rejects the gateway's key. Replace the key, and restart the gateway unless it reads the key from a file.",
  credits_spent: "Its credits are spent. Add credits in the Supermemory console.",
  forbidden: "It forbids some calls. Check that the key is neither scoped nor read-only.",
  timeout: "It did not answer in time. Check its status and the network.",
  connection: "It could not be reached. Check its address, the proxy and the gateway's log.",
  server_error: "It answered with an error of its own. Check its status.",
  unreadable: "Its reply could not be read. Check that its address is that of a Supermemory v5 server.",
  wrong_url: "It gave an unexpected status. Check that its address is that of a Supermemory v5 server.",
};

export const describeFailing = ({ name, failing }: Pick<Upstream, "name" | "failing">) =>
  [`The latest calls to the upstream “${name}” failed.`, ...failing.map((cause) => CAUSES[cause])].join(" ");
