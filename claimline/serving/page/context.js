// Beside the claim: earlier fact-checks, the user's own columns, and the history.
import { drawWith } from "./desk.js";
import { $, element, folded, link, redraw, section } from "./dom.js";
import { historyView } from "./history.js";

function contextView({ result, cells, history }) {
  return [
    result.earlier.length > 0 && section("Earlier fact-checks", earlierView(result.earlier)),
    cells.length > 0 && section("Details", element("dl", "cells", cells.map(cellView))),
    history.length > 0 && section("History", historyView(history)),
  ];
}

const cellView = ({ name, text, url }) => [element("dt", "", name), element("dd", "", link(text, url))];

function earlierView(earlier) {
  const list = (some) => element("ul", "earlier", some.map(factCheckView));
  const [alike, others] = [earlier.filter((each) => each.same), earlier.filter((each) => !each.same)];
  return [
    alike.length ? list(alike) : element("p", "quiet", "None is of the same claim."),
    others.length > 0 && folded(`Nearest of other claims (${others.length})`, list(others)),
  ];
}

function factCheckView({ id, claim, rating, url, date, same }) {
  const note = [same && "Same claim", date, !url && id].filter(Boolean).join(" · ");
  return element(
    "li",
    "",
    element("b", "", `${rating ?? "Not rated"}: `),
    link(claim, url),
    element("p", "quiet", note),
  );
}

drawWith(
  ({ claim }) => claim && redraw($("#context"), [claim.work.check, claim.history.length], () => contextView(claim)),
);
