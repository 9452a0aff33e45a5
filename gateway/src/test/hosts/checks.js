import assert from "node:assert/strict";
import { eventually } from "./gateway.js";
import { countOf } from "./laptop.js";

/** The teammate's note reached the model once, and both sides of the turn are stored once, for their author alone. */
export async function assertRemembered(laptop, turn) {
  assert.equal(countOf(laptop.team.fact, turn.seen), 1, "times that the note reached the model");
  await assertCaptured(laptop, turn);
}

export async function assertCaptured({ team, token, cli }, { asked, answered }) {
  await eventually(async () => {
    const stored = await team.textsOf(token);
    assert.deepEqual(
      [countOf(asked, stored), countOf(answered, stored), countOf(team.fact, stored)],
      [1, 1, 1],
      stored,
    );
  });
  await eventually(async () =>
    assert.match(await team.recall(token, asked), new RegExp(`transcript by ana with ${cli} on anas-laptop`)),
  );
  assert.doesNotMatch(await team.textsOf(team.bo), new RegExp(`${asked}|${answered}`));
}
