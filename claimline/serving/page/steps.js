// Saving a change, and taking it back. One that is not saved stays in view until it is, or is given up.
import { desk, draw, drawWith, open, show } from "./desk.js";
import { $, ask, button, element, onceOnly, redraw, same, when, written } from "./dom.js";
import { described, valueInWords } from "./history.js";
import { askForName, randomKey } from "./identity.js";
import { post, read } from "./server.js";
import { inTurn, showProblem, tell } from "./turns.js";

const unsaved = new Map();
/** This page's own steps, the last one last. */
const taken = [];

export const hasUnsaved = () => unsaved.size > 0;

export function noteStep(step) {
  if (!taken.includes(step)) taken.push(step);
}

/** Sets a field of the claim's work, in place of `was`. `onSettled` runs once the server has the change. */
export async function save(claim, field, value, was, { onSettled, onDiscarded } = {}) {
  const name = `${claim.id} ${field}`;
  // Where only the answer was lost, the server knows the key, and does not make the change twice.
  const key = unsaved.has(name) && same(unsaved.get(name).body.value, value) ? unsaved.get(name).body.key : randomKey();
  await attempt(name, {
    claim: claim.id,
    label: claim.result.id,
    body: { field, value, was, key },
    onSettled,
    onDiscarded,
  });
}

async function attempt(name, change) {
  if (!desk.reviewer) await askForName();
  tell("Saving…");
  unsaved.set(name, change);
  let answer;
  try {
    answer = await send(change);
  } catch (error) {
    change.failure = error.message;
    tell("");
    return draw();
  }
  unsaved.delete(name);
  if (!change.body.dissent) noteStep(answer.step);
  if (desk.claim?.id === change.claim) desk.claim = answer.claim;
  tell(`Claim ${change.label}: ${change.body.dissent ? "kept as it was" : described(change.body)}.`);
  try {
    await change.onSettled?.();
  } finally {
    draw();
    dispatchEvent(new Event("saved"));
  }
}

async function send(change) {
  for (;;) {
    try {
      return await post(`page/claims/${change.claim}/steps`, { json: change.body });
    } catch (error) {
      if (error.status !== 409) throw error;
      const { claim } = error.body;
      if (desk.claim?.id === claim.id) desk.claim = claim;
      draw();
      const choice = await choose(claim, change.body);
      if (!choice) throw error;
      Object.assign(change.body, { was: claim.work[change.body.field], dissent: choice === "theirs" });
    }
  }
}

function choose(claim, { field, value }) {
  const theirs = claim.work[field];
  const step = claim.history.findLast((each) => each.field === field && each.kind !== "dissent");
  const [author, time] = field === "review" && theirs ? [theirs.reviewer, theirs.time] : [step.author, step.time];
  const side = (who, what) => [element("dt", "", who), written("dd", "", valueInWords(field, what))];
  const did = field === "review" && theirs ? "has already rated" : "has just changed";
  $("#conflict-title").textContent = `${author ?? "Somebody"} ${did} claim ${claim.result.id}`;
  $("#conflict-sides").replaceChildren(...side(`Theirs, ${when(time)}`, theirs), ...side("Yours", value));
  return ask($("#conflict-dialog"));
}

async function undo() {
  if (!taken.length) return;
  let claim;
  try {
    claim = await read(`page/steps/${taken.at(-1)}`, { method: "DELETE" });
  } catch (error) {
    // A step that the server refuses to undo would bar the way to those before it.
    if (error.status < 500) taken.pop();
    draw();
    throw error;
  }
  taken.pop();
  showProblem("");
  await (claim.sheet === desk.sheetId ? show(claim) : open(claim.sheet, claim.id));
  tell(`Claim ${claim.result.id}: undone.`);
  dispatchEvent(new Event("saved"));
}

function failureView([name, change]) {
  const retry = () => inTurn(() => unsaved.has(name) && attempt(name, unsaved.get(name)));
  const giveUp = () => {
    unsaved.delete(name);
    change.onDiscarded?.();
    draw();
  };
  const text = element(
    "p",
    "",
    element("b", "", "Not saved. "),
    `Claim ${change.label}: ${described(change.body)}. ${change.failure}`,
  );
  return element(
    "div",
    "banner bad",
    text,
    element("div", "actions", button("", "Try again", retry), button("", "Discard", giveUp)),
  );
}

$("#undo").onclick = onceOnly(() => inTurn(undo));

drawWith(() => {
  const failed = [...unsaved].filter(([, change]) => change.failure);
  redraw($("#unsaved"), failed, () => failed.map(failureView));
  $("#undo").disabled = !taken.length;
});
