import { Desk } from "./desk.js";
import { $, reporting, showProblem } from "./dom.js";
import { setUpKeys } from "./keys.js";
import { setUpPasting } from "./paste.js";
import { NO_ANSWER, read } from "./server.js";
import { chooseOwnFormat, download, drawSheets, remove } from "./sheets.js";
import { setUpUploading } from "./upload.js";

const desk = new Desk();
let state = null;
let sheet = null;
let turn = Promise.resolve();

/** Actions take turns, so that a slow answer never draws over a later one. */
const inTurn = (action) => (turn = turn.then(reporting(action)));

async function refresh(place) {
  state = await read("/page/state");
  if ($("#problem p").textContent === NO_ANSWER) showProblem("");
  sheet = state.sheets.find((each) => each.id === (place?.sheet || sheet?.id)) ?? state.sheets[0];
  $("#model").textContent = state.model;
  $("#invented").hidden = !state.model.endsWith("(sample)");
  $("#welcome").hidden = Boolean(sheet);
  $("#desk").hidden = !sheet;
  document.body.classList.toggle("searches", state.finds_evidence);
  drawSheets(state, sheet);
  if (!sheet) return;
  if (!place && sheet.id === desk.queue?.sheet) return desk.follow(sheet);
  chooseOwnFormat(state, sheet);
  await desk.open(sheet, place?.claim);
}

function placeIn(hash) {
  const given = new URLSearchParams(hash.slice(1));
  return { sheet: Number(given.get("sheet")), claim: Number(given.get("claim")) };
}

function rate(rating) {
  const seen = desk.current?.id;
  inTurn(async () => {
    // A second press while the first was being saved is not an answer to the claim that follows.
    if (desk.current?.id !== seen) return;
    await desk.rate(rating);
    await refresh();
  });
}

async function watch() {
  if (!document.hidden) await inTurn(refresh);
  setTimeout(watch, sheet && sheet.checked < sheet.claims ? 1000 : 4000);
}

for (const button of document.querySelectorAll("#answers button")) button.onclick = () => rate(button.value);
$("#clear").onclick = () => rate(null);
$("#undo").onclick = () => inTurn(() => desk.undo().then(refresh));
$("#previous").onclick = () => inTurn(() => desk.step(-1));
$("#next").onclick = () => inTurn(() => desk.step(1));
$("#filter").onchange = () => inTurn(() => desk.filter());
$("#claims").onclick = ({ target }) => {
  const id = Number(target.closest("button")?.value);
  if (id) inTurn(() => desk.go(id));
};
$("#sheet").onchange = ({ target: { value } }) => inTurn(() => refresh({ sheet: Number(value) }));
$("#download").onclick = reporting(() => download(sheet));
$("#delete").onclick = () => inTurn(() => remove(sheet).then(refresh));
$("#problem button").onclick = () => showProblem("");
window.onhashchange = ({ newURL }) => inTurn(() => refresh(placeIn(new URL(newURL).hash)));
setUpPasting((hash) => inTurn(() => refresh(placeIn(hash))));
setUpUploading((id) => inTurn(() => refresh({ sheet: id })), () => state.largest_file);
setUpKeys();
await inTurn(() => refresh(placeIn(location.hash)));
watch();
