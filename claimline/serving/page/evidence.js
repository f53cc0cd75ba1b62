// A claim's evidence. Each passage stands by itself under its source's name, so that none reads as another's context.
import { checkAgain } from "./checks.js";
import { onThisClaim } from "./desk.js";
import { badge, button, element, folded, same, section, spoken, written } from "./dom.js";
import { openSource } from "./source.js";
import { save } from "./steps.js";

export function evidenceView(claim) {
  const { result, cited, work } = claim;
  const passages = (some) => some.map((each) => passageView(claim, each));
  const inAPart = (passage) => result.parts.some((part) => part.evidence.some((each) => same(each, passage)));
  const decides = (passage) => !result.parts.length || passage.stance !== "neutral" || inAPart(passage);
  const hasParts = result.parts.length > 1;
  const omitted = cited.find((each) => each.text === result.omitted);
  const others = cited.filter((each) => each !== omitted);
  const deciding = others.filter((each) => decides(each) && !(hasParts && inAPart(each)));
  const alsoRead = others.filter((each) => !decides(each));
  const leftOut = work.aside.filter((marked) => !cited.some((each) => isOnePassage(each, marked)));
  const partView = ({ text, verdict, evidence }) =>
    element("li", "", element("p", "part", badge(verdict), element("bdi", "", text)), passages(evidence));
  return [
    hasParts && section("Part by part", element("ol", "parts", result.parts.map(partView))),
    deciding.length > 0 && section(hasParts ? "Other evidence" : "Evidence", passages(deciding)),
    result.omitted &&
      section("What the claim leaves out", omitted ? passages([omitted]) : written("blockquote", "", result.omitted)),
    alsoRead.length > 0 && folded(`Also read (${alsoRead.length})`, passages(alsoRead)),
    leftOut.length > 0 && section("Left out of this check", passages(leftOut)),
  ];
}

export function sourcesView(claim) {
  const sourceView = ({ name, opening, added }) =>
    element(
      "li",
      "",
      button("link", name, () => openSource(claim, name)),
      added && element("span", "quiet", " (added)"),
      opening && !claim.cited.some((each) => each.source === name) && written("p", "quiet", opening),
    );
  const list = element("ul", "source-list", claim.sources.map(sourceView));
  return section(
    "Sources",
    claim.sources.length > 8 ? folded(`All ${claim.sources.length}`, list) : claim.sources.length > 0 && list,
    button("small", "Add evidence and check again", checkAgain),
  );
}

function passageView(claim, passage) {
  const { text, source, stance, place } = passage;
  const isAside = claim.work.aside.some((each) => isOnePassage(each, passage));
  const position = claim.cited.findIndex((each) => same(each, passage));
  const where = place && !source.endsWith(place) ? `${source}, ${place}` : source;
  const mark = button("plain small", "Beside the point", () =>
    onThisClaim((latest) => setAside(latest, passage, !isAside)),
  );
  mark.ariaPressed = isAside;
  return element(
    "figure",
    `passage ${isAside ? "aside" : stance}`,
    written("blockquote", "", text),
    element(
      "figcaption",
      "",
      stance && element("span", "stance", spoken(stance)),
      position < 0
        ? element("span", "where", where)
        : button("link where", where, () => openSource(claim, source, position)),
      mark,
    ),
  );
}

function setAside(claim, { source, text }, isAside) {
  const others = claim.work.aside.filter((each) => !isOnePassage(each, { source, text }));
  const wanted = isAside ? [...others, { source, text }] : others;
  return wanted.length !== claim.work.aside.length && save(claim, "aside", wanted, claim.work.aside);
}

const isOnePassage = (one, other) => one.source === other.source && one.text === other.text;
