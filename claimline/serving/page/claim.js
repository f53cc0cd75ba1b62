// The claim in view: who made it, where it stands, and why the model says what it says.
import { drawWith } from "./desk.js";
import { $, badge, button, element, folded, link, redraw, section, spoken, when, written } from "./dom.js";
import { evidenceView, sourcesView } from "./evidence.js";
import { clearRating } from "./rating.js";

function headingView({ result, origin: { speaker, date, url } }) {
  const day = date && new Date(date).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  const facts = [`Claim ${result.id}`, speaker, day].filter(Boolean).map((text) => element("bdi", "", text));
  return [
    element("p", "facts quiet", facts, url && link(url.replace(/^https?:\/\/(www\.)?/i, ""), url)),
    written("h2", "", result.claim?.trim() || "(no claim)"),
  ];
}

function standingView({ result, work: { review, check } }, colleague) {
  if (result.error) return null;
  const chance = result.probabilities?.[result.verdict];
  const model = element(
    "div",
    "answer",
    element("span", "quiet", "Model"),
    badge(result.verdict),
    chance > 0 && result.verdict !== "unverified" && element("span", "quiet", percent(chance)),
    !review && result.needs_review && element("span", "flag", "Needs review"),
  );
  return [
    element("div", "answers", review && reviewView(review), model),
    review &&
      review.check !== check &&
      notice("It was rated on another check than this one. Rate it again to confirm."),
    colleague && notice(`${colleague} has this claim open too.`),
  ];
}

function reviewView({ rating, reviewer, time }) {
  const who = element(
    "span",
    "",
    reviewer ? ["Reviewed by ", element("b", "", reviewer)] : "Reviewed",
    `, ${when(time)}`,
  );
  return element("div", "answer reviewed", badge(rating), who, button("plain small", "Clear rating", clearRating));
}

function findingView(claim) {
  const { result, further } = claim;
  if (result.error) return [notice(result.error), sourcesView(claim)];
  return [
    result.reason && written("p", "reason", result.reason),
    cautions(claim).map(notice),
    Object.entries(further).map(([title, text]) => section(title, written("p", "", text))),
    evidenceView(claim),
    sourcesView(claim),
    folded("More from the model", workingsView(result)),
  ];
}

function cautions({ result: { verdict, reason, disagreement, skipped }, sources }) {
  const sides = disagreement.map((side) => `${side.source} says ${side.verdict}`).join("; ");
  const lacking = sources.length
    ? !reason && "The evidence does not settle the claim."
    : "There is no evidence, so a rating is not trained on.";
  return [sides && `The documents disagree: ${sides}.`, verdict === "unverified" && lacking, ...skipped].filter(
    Boolean,
  );
}

function workingsView({ probabilities, rating, arguments: argued, model }) {
  return [
    element("dl", "chances", Object.entries(probabilities ?? {}).map(chanceView)),
    argued.length > 0 && element("ul", "arguments", argued.map(argumentView)),
    element("p", "quiet", rating && `Its finer rating is ${spoken(rating).toLowerCase()}. `, `Checked by ${model}.`),
  ];
}

function chanceView([name, value]) {
  const bar = element("span", `bar ${name}`);
  bar.style.setProperty("--share", `${value * 100}%`);
  return element("div", "", element("dt", "", spoken(name)), element("dd", "", bar, percent(value)));
}

function argumentView({ text, source, aligned }) {
  const note = aligned ? source : `${source}, not aligned with it: distrust this one`;
  return element("li", "", element("bdi", "", text), " ", element("span", "quiet", `(${note})`));
}

const notice = (text) => element("p", "notice", text);

const percent = (share) => `${Math.round(share * 100)}%`;

drawWith(({ claim, server }) => {
  $("#claim").hidden = $("#margin").hidden = !claim;
  if (!claim) return;
  const { id, work } = claim;
  redraw($("#heading"), id, () => headingView(claim));
  redraw($("#standing"), [work.check, work.review, server.open[id]], () => standingView(claim, server.open[id]));
  redraw($("#finding"), [work.check, work.aside], () => findingView(claim));
});
