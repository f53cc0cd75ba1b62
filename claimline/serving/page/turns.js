// Actions take turns, so that a slow answer never draws over a later one. Their failures are shown.
import { $, setText } from "./dom.js";

let turn = Promise.resolve();

export const inTurn = (action) => (turn = turn.then(action).catch((error) => showProblem(error.message)));

export const tell = (message) => setText($("#status"), message);

export function showProblem(message) {
  $("#problem").hidden = !message;
  setText($("#problem p"), message);
  if (message) $("#problem").scrollIntoView({ block: "nearest" });
}

$("#problem button").onclick = () => showProblem("");
