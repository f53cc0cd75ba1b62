// A source, opened at a passage.
import { $, button, element, link, written } from "./dom.js";
import { read } from "./server.js";
import { inTurn } from "./turns.js";

const dialog = $("#source-dialog");

/** `passage` is its place among the claim's cited ones. `times` widens the text around it. */
export const openSource = (claim, name, passage, times = 1) =>
  inTurn(async () => {
    const query = { name, times, ...(passage !== undefined && { passage }) };
    const source = await read(`page/claims/${claim.id}/source`, { query });
    const more = (label) => button("plain more", label, () => openSource(claim, name, passage, times * 4));
    const views = [
      source.more_before && more("Show earlier text"),
      blocksView(source),
      source.more_after && more("Show later text"),
    ];
    const placeBefore = dialog.open && $(".chosen", dialog)?.getBoundingClientRect().top;
    $("h2", dialog).replaceChildren(link(name, name));
    $(".quiet", dialog).textContent = source.is_whole
      ? ""
      : "Only these excerpts were kept. Text may be missing between any two places.";
    $(".text", dialog).replaceChildren(...views.flat(Infinity).filter(Boolean));
    if (!dialog.open) dialog.showModal();
    $(".text", dialog).focus();
    if (placeBefore) $(".text", dialog).scrollTop += $(".chosen", dialog).getBoundingClientRect().top - placeBefore;
    else $(".chosen", dialog)?.scrollIntoView({ block: "center" });
  });

function blocksView({ blocks, is_whole }) {
  return blocks.map(({ excerpt, place, pieces }, at) => [
    at > 0 && excerpt !== blocks[at - 1].excerpt && element("p", "gap", "Another excerpt, which does not follow on"),
    element(
      "div",
      `block${is_whole ? "" : " apart"}`,
      place && element("span", "quiet", place),
      written("p", "", pieces.map(pieceView)),
    ),
  ]);
}

function pieceView([text, stance, isChosen]) {
  return stance ? element("mark", `${stance}${isChosen ? " chosen" : ""}`, text) : text;
}
