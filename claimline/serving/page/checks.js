// The three kinds of slow work: a pasted claim, a speech, and a claim that is checked again.
import { CheckForm, givenView, typedText } from "./check-form.js";
import { desk, open } from "./desk.js";
import { $ } from "./dom.js";
import { noteStep } from "./steps.js";
import { inTurn, tell } from "./turns.js";

const NO_ORIGIN = { speaker: "", date: "", url: "" };

const onKept = ({ sheet, claim, step }) =>
  inTurn(async () => {
    if (step) noteStep(step);
    await open(sheet, claim);
    if (step) tell("Checked again.");
    $("#reading").focus({ preventScroll: true });
  });

class SpeechForm extends CheckForm {
  constructor(dialog, settings) {
    super(dialog, settings);
    this.chooseFiles($(".choose-speech", dialog), $(".speech-file", dialog), ([file]) => {
      this.typed = "text" in this.draft.speech ? this.draft.speech : this.typed;
      this.draft.speech = file;
    });
  }

  draw() {
    super.draw();
    const { speech } = this.draft;
    const typeInstead = () => this.change(() => (this.draft.speech = this.typed ?? typedText()));
    $(".speech", this.dialog).replaceChildren(givenView(speech, "the speech", !("text" in speech) && typeInstead));
  }
}

const paste = new CheckForm($("#paste-dialog"), {
  label: "Check",
  blank: () => ({ claim: "", ...NO_ORIGIN, sources: [typedText()] }),
  onKept,
});
const scan = new SpeechForm($("#scan-dialog"), {
  label: "Find the claims",
  blank: () => ({ speech: typedText(), ...NO_ORIGIN, sources: [] }),
  onKept,
});
const again = new CheckForm($("#again-dialog"), {
  label: "Check again",
  blank: () => ({ sources: [typedText()] }),
  onKept,
});

export const checkAgain = () => again.open(`page/claims/${desk.claim.id}/checks`);

$("#paste").onclick = () => paste.open("page/claims");
$("#scan").onclick = () => scan.open("page/speeches");
