// Draws one claim with all that its verdict rests on.
import { badge, element, spoken } from "./dom.js";

const CONTEXT = 240;

export function claimView({ result, sources, difference, further }) {
  const heading = [
    element("p", "quiet", `Claim ${result.id} · checked by ${result.model}`),
    written("h2", result.claim?.trim() || "(no claim)"),
  ];
  if (result.error) return [...heading, element("p", "notice", result.error)];
  return [
    ...heading,
    verdictView(result),
    result.reason && written("p", result.reason, "reason"),
    ...cautions(result, sources).map((text) => element("p", "notice", text)),
    ...Object.entries(further).map(([title, text]) => section(title, written("p", text))),
    difference && section("Correction", written("p", difference.map(changed), "difference")),
    result.parts.length > 1 && section("Parts", element("ul", "parts", result.parts.map(partView))),
    result.omitted && section("Left out", written("blockquote", result.omitted)),
    result.earlier.length > 0 && section("Earlier fact-checks", earlierView(result.earlier)),
    sources.length > 0 && section("Evidence", sourcesView(sources)),
    result.arguments.length > 0 && section("Arguments", element("ul", "", result.arguments.map(argumentView))),
  ].filter(Boolean);
}

const section = (title, body) => element("section", "", element("h3", "", title), body);

function written(tag, content, className = "") {
  return Object.assign(element(tag, className, content), { dir: "auto" });
}

function verdictView({ verdict, rating, probabilities, needs_review }) {
  const answer = element(
    "div",
    "",
    element("p", "answer", badge(verdict), needs_review && element("span", "flag", "Needs review")),
    rating && element("p", "quiet", `Rating: ${spoken(rating).toLowerCase()}`),
  );
  const chances = verdict !== "unverified" && element("dl", "chances", Object.entries(probabilities).map(chanceView));
  return element("div", "verdict", answer, chances);
}

function chanceView([name, value]) {
  const bar = element("span", `bar ${name}`);
  bar.style.setProperty("--share", `${value * 100}%`);
  return element("div", "", element("dt", "", spoken(name)), element("dd", "", bar, `${Math.round(value * 100)}%`));
}

function partView({ text, verdict, evidence }) {
  const quotes = evidence.map((each) => written("blockquote", each.text));
  return element("li", "", badge(verdict), " ", element("bdi", "", text), quotes);
}

function earlierView(earlier) {
  const list = (same) => earlier.filter((each) => each.same === same).map(factCheckView);
  const [same, others] = [list(true), list(false)];
  const summary = element("summary", "", `Nearest fact-checks of other claims (${others.length})`);
  return [
    same.length ? element("ul", "earlier", same) : element("p", "quiet", "None is of the same claim."),
    others.length > 0 && element("details", "", summary, element("ul", "", others)),
  ];
}

function factCheckView({ id, claim, rating, url, date, same }) {
  const text = /^https?:\/\//i.test(url ?? "")
    ? Object.assign(written("a", claim), { href: url, target: "_blank", rel: "noreferrer" })
    : element("bdi", "", claim);
  const note = [same && "same claim", date, !url && id].filter(Boolean).join(", ");
  return element("li", "", element("b", "", `${rating ?? "Not rated"}: `), text, note && element("span", "quiet", ` (${note})`));
}

function cautions({ verdict, reason, disagreement, skipped }, sources) {
  const sides = disagreement.map((side) => `${side.source} says ${side.verdict}`).join("; ");
  const lacking = sources.length ? !reason && "The evidence does not settle the claim." : "There is no evidence, so a rating is not trained on.";
  return [sides && `The documents disagree: ${sides}.`, verdict === "unverified" && lacking, ...skipped].filter(Boolean);
}

function changed([text, change]) {
  if (!change) return text;
  return element(change === "added" ? "ins" : "del", "", text);
}

function sourcesView(sources) {
  const isCited = ([, pieces]) => pieces.some(([, stance]) => stance);
  const cited = sources.filter(isCited).map(sourceView);
  const others = sources.filter((source) => !isCited(source)).map(sourceView);
  if (!cited.length || !others.length) return [...cited, ...others];
  return [...cited, element("details", "", element("summary", "", `Documents not cited (${others.length})`), others)];
}

function sourceView([source, pieces]) {
  const parts = pieces.flatMap(([text, stance], place) =>
    stance
      ? element("mark", stance, element("span", "stance", stance), text)
      : folded(text, place > 0 || pieces.length === 1, place < pieces.length - 1),
  );
  return element("figure", "", element("figcaption", "", source), written("blockquote", parts));
}

/** Keeps the ends that touch a cited sentence, and puts the rest behind a button. */
function folded(text, keepStart, keepEnd) {
  if (text.length < 3 * CONTEXT) return text;
  const gap = (near) => near + Math.max(0, text.slice(near, near + 40).search(/\s/));
  const [start, end] = [keepStart ? gap(CONTEXT) : 0, keepEnd ? gap(text.length - CONTEXT) : text.length];
  const more = element("button", "more", `show ${(end - start).toLocaleString("en")} more characters`);
  more.onclick = () => more.replaceWith(text.slice(start, end));
  return [text.slice(0, start), more, text.slice(end)];
}

function argumentView({ text, source, aligned }) {
  const note = aligned ? source : `${source}, not aligned with it: distrust this one`;
  return element("li", "", element("bdi", "", text), " ", element("span", "quiet", `(${note})`));
}
