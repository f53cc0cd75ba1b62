// The buttons that rate the claim in view, and move on from it.
import { desk, draw, drawWith, move, onThisClaim } from "./desk.js";
import { $, onceOnly, spoken } from "./dom.js";
import { save } from "./steps.js";
import { inTurn, tell } from "./turns.js";

/** Nobody reads a claim as fast as this, so a press within it is the second half of a double one. */
const READING_TIME = 600;

const answers = [...document.querySelectorAll("#answers button")];
let resting = false;

async function rate(rating) {
  if (resting || !desk.claim) return;
  const check = desk.claim.work.check;
  resting = true;
  draw();
  await onThisClaim((claim) =>
    save(claim, "review", { rating, check }, myReview(claim), { onSettled: () => moveOn(claim) }),
  );
  setTimeout(() => {
    resting = false;
    draw();
  }, READING_TIME);
}

export const clearRating = () => onThisClaim((claim) => save(claim, "review", null, myReview(claim)));

/** A colleague's is never replaced unasked, since it may have appeared a moment before the key went down. */
const myReview = ({ work: { review } }) => (review && review.reviewer === desk.reviewer ? review : null);

async function moveOn(rated) {
  if (desk.claim?.id === rated.id && !(await move("to-do")))
    tell(`${$("#status").textContent} Nothing else here is waiting for you.`);
}

async function step(towards) {
  tell((await move(towards)) ? "" : `There is no ${towards} claim in this list.`);
}

for (const answer of answers) answer.onclick = onceOnly(() => rate(answer.value));
$("#previous").onclick = () => inTurn(() => step("previous"));
$("#next").onclick = () => inTurn(() => step("next"));

drawWith(({ sheet, claim }) => {
  const verdict = claim?.result.verdict;
  $("#answers").hidden = !verdict;
  $("#moves").hidden = !sheet;
  // The verdict is what is accepted, and never the finer rating.
  $("#accept").value = verdict ?? "";
  $("#accept span").textContent = verdict ? `Accept: ${spoken(verdict).toLowerCase()}` : "";
  for (const answer of answers) {
    answer.ariaDisabled = resting;
    if (answer.id !== "accept") answer.ariaPressed = answer.value === claim?.work.review?.rating;
  }
});
