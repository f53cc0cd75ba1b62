// Search, filters, and a page of the claims that pass them.
import { addressOf, desk, draw, drawWith, setFilter, turnTo } from "./desk.js";
import { $, badge, counted, element, number, options, redraw, setText } from "./dom.js";
import { inTurn } from "./turns.js";

const TYPING_PAUSE = 250;

const form = $("#filter");
const list = $("#claims");
let typing = null;
let drawnFilter = null;

function applyFilter() {
  clearTimeout(typing);
  const [sheet, filter] = [desk.sheetId, Object.fromEntries(new FormData(form))];
  const differs = () => Object.entries(filter).some(([name, value]) => desk.filter[name] !== value);
  inTurn(() => desk.sheet?.id === sheet && differs() && setFilter(filter));
}

function entryView({ id, label, claim, verdict, rating, reviewer }, colleague) {
  const state = rating ? `✓ ${reviewer ?? "Reviewed"}` : colleague && `${colleague} is on it`;
  const status = element(
    "span",
    "status",
    badge(rating ?? verdict),
    element("span", "who", state),
    element("span", "label", label),
  );
  const entry = element("a", "", element("bdi", "", claim.trim() || "(no claim)"), status);
  return element("li", "", Object.assign(entry, { href: addressOf(desk.sheetId, id) }));
}

function drawFilter({ sheetId, filter, listing }) {
  const { state, reviewer } = form.elements;
  const [names, chosen] = [[...new Set([...listing.reviewers, filter.reviewer])].filter(Boolean), reviewer.value];
  redraw(reviewer, names, () => options([["", "Any reviewer"], ...names.map((name) => [name, name])]));
  reviewer.value = names.includes(chosen) ? chosen : "";
  for (const option of state.options)
    setText(option, `${option.dataset.name} (${number(listing.counts[option.value])})`);
  // Within a sheet the fields are ahead of the filter, and are the reviewer's.
  if (drawnFilter !== sheetId) for (const field of form.elements) field.value = filter[field.name];
  drawnFilter = sheetId;
}

function drawPager({ page, page_size, total }) {
  const pages = Math.ceil(total / page_size);
  setText($("#found"), counted(total, "claim"));
  $("#pages").hidden = pages < 2;
  $("#last-page").textContent = `of ${number(pages)}`;
  $("#earlier-page").disabled = page === 0;
  $("#later-page").disabled = page + 1 >= pages;
  if (document.activeElement !== $("#page")) Object.assign($("#page"), { value: page + 1, max: pages });
}

/** One stop for the Tab key. Scrolls `container` alone, where scrollIntoView would move the page too. */
export function markCurrent(container, { sheetId, claim }) {
  const links = [...container.querySelectorAll("a")];
  const current = links.find((each) => each.hash === addressOf(sheetId, claim?.id));
  const isNew = current && container.dataset.current !== current.hash;
  const hadFocus = links.includes(document.activeElement);
  for (const each of links)
    Object.assign(each, {
      ariaCurrent: each === current ? "true" : null,
      tabIndex: each === (current ?? links[0]) ? 0 : -1,
    });
  if (!isNew || !container.offsetParent) return;
  container.dataset.current = current.hash;
  const lowest = current.offsetTop + current.offsetHeight - container.clientHeight;
  container.scrollTop = Math.min(current.offsetTop, Math.max(container.scrollTop, lowest));
  if (hadFocus) current.focus({ preventScroll: true });
}

const turnPage = (page) =>
  inTurn(async () => {
    await turnTo(Math.max(0, page()));
    list.scrollTop = 0;
  });

function browse(isOpen) {
  $("#browse").ariaExpanded = isOpen;
  draw();
}

form.onchange = applyFilter;
form.elements.words.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(applyFilter, TYPING_PAUSE);
};
form.onsubmit = (event) => {
  event.preventDefault();
  applyFilter();
  $("#reading").focus({ preventScroll: true });
};
$("#earlier-page").onclick = () => turnPage(() => desk.listing.page - 1);
$("#later-page").onclick = () => turnPage(() => desk.listing.page + 1);
$("#page").onchange = ({ target: { valueAsNumber } }) =>
  turnPage(() => Math.min(Math.floor(valueAsNumber) || 1, 1e6) - 1);
$("#view").onchange = draw;
// On a phone, the list and the claim take turns on the screen.
$("#browse").onclick = () => browse($("#browse").ariaExpanded !== "true");
$("#browser").addEventListener("click", ({ target }) => target.closest("a") && browse(false));

drawWith(({ sheet, listing, server }) => {
  $("#browser").hidden = !sheet || !listing;
  if ($("#browser").hidden) {
    drawnFilter = null;
    return;
  }
  $("#view").hidden = sheet.kind !== "document";
  $("#list").hidden = sheet.kind === "document" && $("#view :checked").value === "text";
  $("#speech").hidden = !$("#list").hidden;
  drawFilter(desk);
  drawPager(listing);
  redraw(list, [listing.entries, server.open], () =>
    listing.entries.map((each) => entryView(each, server.open[each.id])),
  );
  markCurrent(list, desk);
});
