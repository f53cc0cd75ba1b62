// A speech or an article, with its claims marked by their verdicts.
import { addressOf, desk, drawWith } from "./desk.js";
import { $, element, redraw, spoken, written } from "./dom.js";
import { markCurrent } from "./list.js";

function speechView({ paragraphs, entries, left_out }) {
  const paragraphView = ({ kind, speaker, sentences }, at) =>
    written(
      "p",
      kind,
      speaker && speaker !== paragraphs[at - 1]?.speaker && element("b", "speaker", speaker),
      sentences.map(([text, claim]) => [claim === null ? text : claimView(text, entries[claim]), " "]),
    );
  return [left_out.map((text) => element("p", "notice", text)), paragraphs.map(paragraphView)];
}

function claimView(text, { id, verdict, rating }) {
  if (!verdict) return element("span", "marked unverified", text, element("span", "tag", "Checking…"));
  const tag = element("span", "tag", rating && "✓ ", spoken(rating ?? verdict));
  return Object.assign(element("a", `marked ${rating ?? verdict}`, text, " ", tag), {
    href: addressOf(desk.sheetId, id),
  });
}

drawWith(({ sheet, speech }) => {
  $("#desk").classList.toggle("with-speech", sheet?.kind === "document");
  if (!speech) return;
  redraw($("#speech"), speech.entries, () => speechView(speech));
  markCurrent($("#speech"), desk);
});
