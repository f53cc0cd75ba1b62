// What stands in a claim's place when there is none.
import { desk, drawWith } from "./desk.js";
import { $, button, counted, element, redraw, when } from "./dom.js";
import { erase, restore } from "./sheets.js";

function message({ server, sheet, sheetId, wrongLink, listing, filter }) {
  const deleted = server.deleted.find((each) => each.id === sheetId);
  if (wrongLink) return ["There is nothing at this link", wrongLink];
  if (deleted) {
    const { author, time } = deleted.last;
    return [
      `${deleted.name} is deleted`,
      `${author} deleted it on ${when(time)}. Its reviews are out of the exports and the training data.`,
      deleted,
    ];
  }
  if (sheetId && !sheet)
    return [`There is no sheet ${sheetId}`, "The link may be wrong, or the sheet may have been erased."];
  if (!sheet) return ["Check claims, then review the verdicts", welcome(server)];
  if (!listing) return [];
  const left = listing.counts[filter.state];
  if (left)
    return [
      "Colleagues have the rest",
      `They have ${counted(left, "claim")} open. Choose one from the list to look at it too.`,
    ];
  if (sheet.checked < sheet.claims)
    return ["Checking…", "Claims appear here as they are checked. You may close the page and come back."];
  if (filter.words || filter.verdict || filter.reviewer || filter.state !== "waiting")
    return ["No claim matches", "Change the search or the filters."];
  const errors = listing.counts.errors ? ` ${counted(listing.counts.errors, "row")} could not be checked.` : "";
  return ["Nothing is waiting for review", `Download the sheet, or choose All claims to look through it.${errors}`];
}

function welcome({ finds_evidence }) {
  const evidence = finds_evidence
    ? "The server searches for evidence, and you can add your own."
    : "Give each claim its evidence, or start the server with --corpus DIR to search a folder.";
  return `Paste a claim, scan a speech, or upload a sheet. ${evidence} Your reviews train the next model.`;
}

function messageView([title, advice, deleted]) {
  const actions = deleted && [
    button("primary", "Restore it", () => restore(deleted)),
    button("", "Erase it for good", () => erase(deleted)),
  ];
  return title && [element("h2", "", title), element("p", "", advice), deleted && element("div", "actions", actions)];
}

drawWith(({ claim }) => {
  const shown = claim ? [] : message(desk);
  $("#nothing").hidden = Boolean(claim);
  redraw($("#nothing"), shown, () => messageView(shown));
});
