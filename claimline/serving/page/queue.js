// The claims of one sheet, and their list.
import { $, badge, element } from "./dom.js";
import { read } from "./server.js";

const LISTED_AROUND = 100;

export class Queue {
  claims = [];

  constructor(sheet) {
    this.sheet = sheet;
  }

  /** Reviewed claims stay in the list, so that a reviewer can go back to one. */
  get shown() {
    return $("#filter :checked").value === "all" ? this.claims : this.claims.filter((claim) => claim.needs_review);
  }

  /** Fetches the newly checked claims, and all of them if someone else has reviewed some. Tells whether any came. */
  async catchUp({ checked, reviewed }) {
    const known = this.claims.filter((claim) => claim.review).length === reviewed ? this.claims : [];
    if (known.length === checked) return false;
    this.claims = known.concat(await read(`/page/sheets/${this.sheet}/claims?after=${known.at(-1)?.id ?? 0}`));
    return true;
  }

  update(changed) {
    this.claims = this.claims.map((claim) => (claim.id === changed.id ? changed : claim));
  }

  beside(id, step) {
    return (step > 0 ? this.shown.find((claim) => claim.id > (id ?? 0)) : this.shown.findLast((claim) => claim.id < (id ?? Infinity)))?.id;
  }

  nextOpen(id = 0) {
    const open = this.shown.filter((claim) => claim.verdict && !claim.review);
    return (open.find((claim) => claim.id > id) ?? open[0])?.id;
  }

  draw(current) {
    const shown = this.shown;
    const start = Math.max(0, shown.findIndex((claim) => claim.id === current) - LISTED_AROUND);
    const end = start + 2 * LISTED_AROUND;
    const list = $("#claims");
    const focused = list.contains(document.activeElement) && document.activeElement.value;
    list.replaceChildren(
      ...(start > 0 ? [entry(shown[start - 1].id, `${start.toLocaleString("en")} earlier`)] : []),
      ...shown.slice(start, end).map(claimEntry),
      ...(end < shown.length ? [entry(shown[end].id, `${(shown.length - end).toLocaleString("en")} more`)] : []),
    );
    const buttons = [...list.querySelectorAll("button")];
    const selected = buttons.find((button) => Number(button.value) === current);
    selected?.setAttribute("aria-current", "true");
    // One stop for the Tab key; the arrow keys move within the list.
    (selected ?? buttons[0])?.setAttribute("tabindex", "0");
    buttons.find((button) => button.value === focused)?.focus({ preventScroll: true });
    $("#waiting").textContent = this.claims.filter((claim) => claim.needs_review && !claim.review).length;
    $("#all").textContent = this.claims.length;
  }

  /** Scrolls the list alone, where scrollIntoView would move the page too. */
  reveal() {
    const [list, selected] = [$("#claims"), $("#claims [aria-current]")];
    if (!selected) return;
    const lowest = selected.offsetTop + selected.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(selected.offsetTop, Math.max(list.scrollTop, lowest));
  }
}

function claimEntry({ id, claim, verdict, review }) {
  const status = element("span", "status", badge(review ?? verdict ?? "error"), review && "✓ reviewed");
  return entry(id, element("bdi", "", claim.trim() || "(no claim)"), status);
}

function entry(id, ...content) {
  return element("li", "", Object.assign(element("button", "", ...content), { value: id, tabIndex: -1 }));
}
