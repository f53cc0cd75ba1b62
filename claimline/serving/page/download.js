// A sheet as a table, or as ClaimReview.
import { desk } from "./desk.js";
import { $, options } from "./dom.js";
import { call } from "./server.js";

const CLAIM_REVIEW = ".jsonld";

const dialog = $("#download-dialog");
const form = $("form", dialog);
const { format, reviewed, author } = form.elements;
let sheet = null;

function fetchFile() {
  if (format.value !== CLAIM_REVIEW)
    return call(`page/sheets/${sheet.id}/file`, { query: { suffix: format.value }, signal: null });
  localStorage.setItem("author", author.value);
  return call("v1/claimreview", {
    query: { sheet: sheet.id, reviewed: reviewed.checked, author: author.value.trim() },
    signal: null,
  });
}

function saveAs(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

$("#download").onclick = () => {
  const { formats } = desk.server;
  sheet = desk.sheet;
  format.replaceChildren(
    ...options([...formats.map((suffix) => [suffix, `Table (${suffix})`]), [CLAIM_REVIEW, "ClaimReview"]]),
  );
  format.value = formats.find((suffix) => sheet.name.toLowerCase().endsWith(suffix)) ?? formats[0];
  author.value = localStorage.getItem("author") ?? "";
  format.onchange();
  dialog.showModal();
};
format.onchange = () => {
  form.elements.options.hidden = format.value !== CLAIM_REVIEW;
  $(".failure", form).textContent = "";
};
$(".cancel", form).onclick = () => dialog.close();
form.onsubmit = async (event) => {
  event.preventDefault();
  const name = `${sheet.name.replace(/(-reviewed)?\.\w+$/, "")}-reviewed${format.value}`;
  $(".primary", form).disabled = true;
  try {
    saveAs(name, await (await fetchFile()).blob());
    dialog.close();
  } catch (error) {
    $(".failure", form).textContent = error.message;
  } finally {
    $(".primary", form).disabled = false;
  }
};
