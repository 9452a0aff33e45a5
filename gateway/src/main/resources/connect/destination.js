// Where the notes that are saved in a checkout go.

/** @type {Record<string, (team: string) => string>} */
const AUDIENCES = {
  team: (team) => `go to team ${team}.`,
  review: (team) => `go to team ${team}, once one of its owners has approved them.`,
  private: (team) => `stay private, in team ${team}.`,
};

/**
 * The reason, if there is one, says why they stay private and what to do.
 * @type {(call: import("./gateway.js").Caller, remote?: string) => Promise<{sentence: string, reason?: string}>}
 */
export async function destination(call, remote) {
  const home = (await call("GET", "/self/token")).team;
  if (!remote)
    return { sentence: `This directory has no hosted origin, so notes that are saved here ${AUDIENCES.private(home)}` };
  const { team = home, visibility = "team", reason } = await call("POST", "/self/resolution", { remote });
  return { sentence: `Project notes for ${remote} ${AUDIENCES[visibility](team)}`, reason: reason ?? undefined };
}
