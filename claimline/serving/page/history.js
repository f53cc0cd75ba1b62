// Steps, in words.
import { counted, element, spoken, when, written } from "./dom.js";

const DONE = {
  review: (value) => (value ? `rated ${spoken(value.rating).toLowerCase()}` : "rating removed"),
  correction: (value) =>
    value ? `correction ${value.approved ? "approved" : "rejected"}` : "correction left undecided",
  note: (value) => (value ? "note written" : "note removed"),
  aside: (value) => `${counted(value.length, "passage")} beside the point`,
  check: () => "checked again",
};

const VALUES = {
  review: (value) => (value ? spoken(value.rating) : "No rating"),
  correction: (value) => (value ? `${value.approved ? "Approved" : "Rejected"}: ${value.text}` : "Undecided"),
  note: (value) => value || "No note",
  aside: (value) => `Beside the point: ${value.map((each) => `“${each.text}”`).join(", ") || "nothing"}`,
};

export const described = ({ field, value }) => DONE[field](value);

export const valueInWords = (field, value) => VALUES[field](value);

export const historyView = (history) => element("ol", "history", history.toReversed().map(stepView));

function stepView(step) {
  const what = {
    change: described(step),
    undo: step.field === "check" ? "undid a further check" : `undid a step, leaving: ${described(step)}`,
    dissent: `${described(step)}, and kept a colleague's instead`,
    import: `uploaded it as ${described(step)}${step.value?.reviewer ? ` by ${step.value.reviewer}` : ""}`,
  }[step.kind];
  const words = step.field === "note" ? step.value : step.value?.text;
  return element(
    "li",
    "",
    element("p", "", element("b", "", step.author ?? "Somebody"), `: ${what}`),
    words && written("q", "", words),
    element("p", "quiet", when(step.time)),
  );
}
