// A sheet is shown before it is taken: its columns are picked from lists, and all its problems are named.
import { desk, goTo } from "./desk.js";
import { $, counted, element, number, options } from "./dom.js";
import { once, post, requireRoom } from "./server.js";
import { showProblem } from "./turns.js";

const dialog = $("#upload-dialog");
const form = $("form", dialog);
const { worksheet, encoding } = form.elements;
const columns = [...form.querySelectorAll(".columns select")];
const submit = $(".primary", form);
let file = null;
let looking = null;

const chosen = (lists) => ({ name: file.name, ...Object.fromEntries(lists.map(({ name, value }) => [name, value])) });

/** What no list among `lists` settles, the server guesses. */
async function look(lists) {
  looking?.abort();
  const { signal } = (looking = new AbortController());
  Object.assign(submit, { disabled: true, textContent: "Reading…" });
  try {
    drawPreview(await post("page/previews", { query: chosen(lists), body: file, signal }));
  } catch (error) {
    if (signal.aborted) return;
    drawProblems([error.message]);
    Object.assign(submit, { disabled: false, textContent: "Try again", value: "look" });
  }
}

function drawPreview(preview) {
  const fill = (list, choices, value, isShown = true) => {
    list.replaceChildren(...options(choices));
    list.value = value ?? "";
    list.parentElement.hidden = !isShown;
  };
  const plain = (names) => names.map((name) => [name, name]);
  fill(worksheet, plain(preview.worksheets), preview.worksheet, preview.worksheets.length > 1);
  fill(encoding, plain(desk.server.encodings), preview.encoding, Boolean(preview.encoding));
  for (const list of columns) fill(list, [["", "None"], ...plain(preview.names)], preview.columns[list.name]);
  $(".columns", form).hidden = $(".rows", form).hidden = !preview.names.length;
  $(".rows", form).replaceChildren(tableView(preview));
  drawProblems(preview.refusals, preview.warnings, preview.reviewed);
  Object.assign(submit, {
    disabled: preview.refusals.length > 0,
    textContent: preview.rows ? `Check ${counted(preview.rows, "row")}` : "Check",
    value: "take",
  });
}

function tableView({ names, first_rows }) {
  const row = (tag, cells) =>
    element(
      "tr",
      "",
      cells.map((text) => element(tag, "", element("bdi", "", text))),
    );
  return element(
    "table",
    "",
    element("thead", "", row("th", names)),
    element(
      "tbody",
      "",
      first_rows.map((cells) => row("td", cells)),
    ),
  );
}

function drawProblems(refusals, warnings = [], reviewed = 0) {
  $(".problems", form).replaceChildren(
    ...refusals.map((text) => element("p", "notice error", text)),
    ...warnings.map((text) => element("p", "notice", text)),
    ...(reviewed
      ? [element("p", "notice true", `Reviews that the file already has are kept: ${number(reviewed)}.`)]
      : []),
  );
}

async function take() {
  Object.assign(submit, { disabled: true, textContent: "Uploading…" });
  $(".cancel", form).disabled = true;
  try {
    const { id } = await once("page/sheets", (key) =>
      post("page/sheets", { query: { ...chosen([worksheet, encoding, ...columns]), key }, body: file, signal: null }),
    );
    dialog.close();
    goTo(id);
  } catch (error) {
    drawProblems([error.message]);
    Object.assign(submit, { disabled: false, textContent: "Try again" });
  } finally {
    $(".cancel", form).disabled = false;
  }
}

$("#upload").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  [file] = target.files;
  target.value = "";
  try {
    requireRoom(file.name, file.size, desk.server.largest_request);
  } catch (error) {
    return showProblem(error.message);
  }
  $("h2", form).textContent = file.name;
  for (const part of [worksheet.parentElement, encoding.parentElement, $(".columns", form), $(".rows", form)])
    part.hidden = true;
  drawProblems([]);
  dialog.showModal();
  look([]);
};
form.onchange = ({ target }) => look([worksheet, encoding, ...(columns.includes(target) ? columns : [])]);
form.onsubmit = (event) => {
  event.preventDefault();
  submit.value === "take" ? take() : look([]);
};
$(".cancel", form).onclick = () => dialog.close();
dialog.oncancel = (event) => $(".cancel", form).disabled && event.preventDefault();
dialog.onclose = () => dialog.open || looking?.abort();
