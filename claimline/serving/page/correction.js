// Approving, editing or rejecting the correction.
import { desk, draw, drawWith, onThisClaim } from "./desk.js";
import { $, button, element, redraw, same, spoken, written } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { save } from "./steps.js";
import { inTurn } from "./turns.js";

const form = $("#correction form");
const field = form.elements.text;
const draftName = (claim) => `correction ${claim.id}`;

function wordingView(claim) {
  const { correction, work } = claim;
  if (!correction) return button("small", "Write a correction", () => edit(claim));
  const { text, status, difference } = correction;
  const decide = (value) => () =>
    onThisClaim((latest) => latest.correction?.status === status && save(latest, "correction", value, work.correction));
  const approve = Object.assign(button("small", "Approve", decide({ text, approved: true })), {
    ariaKeyShortcuts: "c",
  });
  // After an undo, the last change is not the one that stands.
  const author = claim.history.findLast(
    (step) => step.field === "correction" && step.kind === "change" && same(step.value, work.correction),
  )?.author;
  return [
    written("p", `difference ${status}`, difference.map(changeView)),
    element(
      "p",
      `state ${status}`,
      status === "automatic" ? "Automatic: nobody has approved it" : [spoken(status), author && ` by ${author}`],
    ),
    element(
      "div",
      "actions",
      status === "automatic" ? approve : button("small", "Reopen", decide(null)),
      button("small", "Edit", () => edit(claim)),
      status === "automatic" && button("small", "Reject", decide({ text, approved: false })),
    ),
  ];
}

const changeView = ([text, change]) => (change ? element(change === "added" ? "ins" : "del", "", text) : text);

function edit(claim) {
  keepDraft(draftName(claim), { text: claim.correction?.text ?? claim.result.claim, was: claim.work.correction });
  draw();
  field.focus();
}

function close(claim) {
  const hadFocus = form.contains(document.activeElement);
  keepDraft(draftName(claim));
  draw();
  if (hadFocus) $("#reading").focus({ preventScroll: true });
}

field.oninput = () => keepDraft(draftName(desk.claim), { ...draftOf(draftName(desk.claim)), text: field.value });
$(".cancel", form).onclick = () => close(desk.claim);
form.onsubmit = (event) => {
  event.preventDefault();
  const { claim } = desk;
  inTurn(() => {
    const draft = draftOf(draftName(claim));
    const onSettled = () => draftOf(draftName(claim)) === draft && close(claim);
    return (
      draft?.text.trim() &&
      save(claim, "correction", { text: draft.text.trim(), approved: true }, draft.was, { onSettled })
    );
  });
};

drawWith(({ claim }) => {
  if (!claim) return;
  const draft = draftOf(draftName(claim));
  $("#correction").hidden = Boolean(claim.result.error);
  $("#wording").hidden = Boolean(draft);
  form.hidden = !draft;
  if (draft && field.value !== draft.text) field.value = draft.text;
  redraw($("#wording"), [claim.work.check, claim.work.correction], () => wordingView(claim));
});
