// The menu of sheets, a sheet's progress, and its deletion.
import { desk, drawWith, goTo, open } from "./desk.js";
import { $, element, number, onceOnly, options, redraw } from "./dom.js";
import { askForName } from "./identity.js";
import { call } from "./server.js";
import { inTurn } from "./turns.js";

const menu = $("#sheet");
let drawnSheet;

const alter = (sheet, method, path, thenOpen = sheet.id) =>
  inTurn(async () => {
    if (!desk.reviewer) await askForName();
    await call(path, { method });
    if (!thenOpen) history.replaceState(null, "", "#");
    await open(thenOpen);
    ($("#nothing button") ?? $("#reading")).focus();
  });

export const restore = (sheet) => alter(sheet, "POST", `page/deleted/${sheet.id}/restore`);

export function erase(sheet) {
  const question = `Erase ${sheet.name} and its reviews (${number(sheet.reviewed)}) for good? This cannot be undone.`;
  if (confirm(question)) alter(sheet, "DELETE", `page/deleted/${sheet.id}`, null);
}

function drawMenu({ server: { sheets, deleted }, sheetId }) {
  const [live, gone] = [sheets, deleted].map((some) => some.map(({ id, name }) => [id, `${id}. ${name}`]));
  const isListed = [...live, ...gone].some(([id]) => id === sheetId);
  const from = JSON.stringify([live, gone, sheetId]);
  redraw(menu, [live, gone, isListed], () => [
    !isListed && Object.assign(new Option("Choose a sheet", ""), { disabled: true }),
    options(live),
    gone.length > 0 && Object.assign(element("optgroup", "", options(gone)), { label: "Deleted" }),
  ]);
  // Setting it at every draw would take an open menu's choice away.
  if (from !== drawnSheet) menu.value = isListed ? sheetId : "";
  drawnSheet = from;
}

function drawProgress({ claims, checked, reviewed }) {
  const isChecked = checked === claims;
  Object.assign($("#progress"), {
    max: claims,
    value: isChecked ? reviewed : checked,
    className: isChecked ? "" : "checking",
  });
  $("#counts").textContent =
    `${isChecked ? "" : `${number(checked)} of `}${number(claims)} checked, ${number(reviewed)} reviewed`;
}

menu.onchange = async () => {
  await goTo(Number(menu.value));
  // If that failed, the menu must name the sheet that is still in view.
  drawnSheet = null;
  drawMenu(desk);
};
$("#delete").onclick = onceOnly(() => alter(desk.sheet, "DELETE", `page/sheets/${desk.sheetId}`));

drawWith(({ server, sheet }) => {
  $("nav").hidden = !server.sheets.length && !server.deleted.length;
  $("#sheet-state").hidden = !sheet;
  drawMenu(desk);
  if (sheet) drawProgress(sheet);
});
