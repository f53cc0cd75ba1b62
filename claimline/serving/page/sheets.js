// The panel of sheets, and their download.
import { $ } from "./dom.js";
import { call } from "./server.js";

const CLAIM_REVIEW = ".jsonld";

export function drawSheets({ sheets, formats }, sheet) {
  setOptions($("#sheet"), sheets.map(({ id, name }) => [`${id}. ${name}`, id]));
  setOptions($("#format"), [...formats.map((suffix) => [suffix, suffix]), ["ClaimReview", CLAIM_REVIEW]]);
  if (!sheet) return;
  const [claims, checked, reviewed] = [sheet.claims, sheet.checked, sheet.reviewed].map((count) => count.toLocaleString("en"));
  const finished = sheet.checked === sheet.claims;
  $("#sheet").value = sheet.id;
  Object.assign($("#progress"), { max: sheet.claims, value: sheet.checked, hidden: finished });
  $("#counts").textContent = `${finished ? claims : `${checked} of ${claims}`} checked, ${reviewed} reviewed`;
  $("#download").disabled = !finished;
}

export function chooseOwnFormat({ formats }, sheet) {
  $("#format").value = formats.find((suffix) => sheet.name.toLowerCase().endsWith(suffix)) ?? formats[0];
}

export async function download(sheet) {
  const suffix = $("#format").value;
  const path = suffix === CLAIM_REVIEW ? `/v1/claimreview?sheet=${sheet.id}` : `/page/sheets/${sheet.id}/file?suffix=${suffix}`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call(path)).blob());
  link.download = `${sheet.name.replace(/\.\w+$/, "")}-reviewed${suffix}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function remove(sheet) {
  const question = `Delete ${sheet.name} and its reviews (${sheet.reviewed})? They leave the training data too.`;
  if (confirm(question)) await call(`/page/sheets/${sheet.id}`, { method: "DELETE" });
}

/** Only when they change, since replacing them closes an open menu. */
function setOptions(select, options) {
  if (select.dataset.options === JSON.stringify(options)) return;
  select.dataset.options = JSON.stringify(options);
  select.replaceChildren(...options.map(([text, value]) => new Option(text, value)));
}
