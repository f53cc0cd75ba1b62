// The claim's note. It is saved when the reviewer leaves its field.
import { desk, drawWith } from "./desk.js";
import { $, setText } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { save } from "./steps.js";
import { inTurn } from "./turns.js";

const field = $("#note");
const draftName = (claim) => `note ${claim.id}`;
/** The claim whose note is in the field, which outlasts `desk.claim` by a moment when a sheet is deleted. */
let shown = null;

function saveDraft(claim) {
  const draft = draftOf(draftName(claim));
  if (!draft) return;
  const onSettled = () => {
    const { text } = draftOf(draftName(claim)) ?? draft;
    keepDraft(draftName(claim), text !== draft.text && { text, was: draft.text });
  };
  return save(claim, "note", draft.text, draft.was, { onSettled, onDiscarded: () => keepDraft(draftName(claim)) });
}

function saveShown() {
  const claim = shown;
  inTurn(() => saveDraft(claim));
}

function drawNote({ claim }) {
  if (!claim) return;
  if (shown && shown.id !== claim.id) saveShown();
  shown = claim;
  const draft = draftOf(draftName(claim));
  const text = draft?.text ?? claim.work.note;
  if (field.value !== text) field.value = text;
  setText($("#note-state"), draft ? "Not saved yet. It is saved when you leave the field." : "Goes into every export.");
}

field.oninput = () => {
  const was = draftOf(draftName(shown))?.was ?? shown.work.note;
  keepDraft(draftName(shown), field.value !== was && { text: field.value, was });
  drawNote(desk);
};
field.onblur = saveShown;

drawWith(drawNote);
