// Moving through a queue, and rating its claims.
import { claimView } from "./claim.js";
import { $, element, showProblem, spoken } from "./dom.js";
import { Queue } from "./queue.js";
import { read } from "./server.js";

export class Desk {
  queue = null;
  /** The claim on the screen. A rating goes to this one and no other. */
  current = null;
  #sheet = null;
  #history = [];

  async open(sheet, claim) {
    this.queue = new Queue(sheet.id);
    this.#sheet = sheet;
    this.#history = [];
    $("#saved").textContent = "";
    await this.queue.catchUp(sheet);
    const wanted = this.queue.claims.find((each) => each.id === claim);
    $(`#filter [value=${!sheet.uploaded || (wanted && !wanted.needs_review) ? "all" : "waiting"}]`).checked = true;
    await this.show(wanted?.id ?? this.queue.nextOpen());
  }

  async follow(sheet) {
    this.#sheet = sheet;
    if (!(await this.queue.catchUp(sheet))) return;
    if (this.current) this.#drawControls();
    else await this.show(this.queue.nextOpen());
  }

  async show(id) {
    this.current = id ? await read(`/page/claims/${id}`) : null;
    $("#claim").replaceChildren(...(this.current ? claimView(this.current) : this.#endView()));
    $("#claim").scrollTop = 0;
    history.replaceState(null, "", `#sheet=${this.queue.sheet}${id ? `&claim=${id}` : ""}`);
    this.#drawControls();
    this.queue.reveal();
  }

  async go(id) {
    const inList = $("#claims").contains(document.activeElement);
    await this.show(id);
    ((inList && $("#claims [aria-current]")) || $("#claim")).focus({ preventScroll: true });
    if ($("#work").getBoundingClientRect().top < 0) $("#work").scrollIntoView();
  }

  async step(direction) {
    const id = this.queue.beside(this.current?.id, direction);
    if (id) await this.go(id);
  }

  async filter() {
    const stays = this.queue.shown.some((claim) => claim.id === this.current?.id);
    await this.show(stays ? this.current.id : (this.queue.nextOpen() ?? this.queue.shown[0]?.id));
  }

  async rate(rating) {
    if (!this.current?.verdict) return;
    const { id, result } = this.current;
    const before = this.#rating;
    await this.#save(id, rating);
    this.#history.push([id, before]);
    $("#saved").textContent = `Claim ${result.id}: ${rating ? `saved as ${spoken(rating).toLowerCase()}` : "rating removed"}.`;
    await this.go(rating ? this.queue.nextOpen(id) : id);
  }

  async undo() {
    if (!this.#history.length) return;
    const [id, before] = this.#history.at(-1);
    await this.#save(id, before);
    this.#history.pop();
    $("#saved").textContent = "Undone.";
    await this.go(id);
  }

  get #rating() {
    return this.queue.claims.find((claim) => claim.id === this.current?.id)?.review ?? null;
  }

  async #save(id, rating) {
    const options = rating ? { method: "PUT", json: { rating } } : { method: "DELETE" };
    this.queue.update(await read(`/page/claims/${id}/review`, options));
    showProblem("");
  }

  #drawControls() {
    const [id, verdict, rating] = [this.current?.id, this.current?.verdict, this.#rating];
    this.queue.draw(id);
    $("#answers").hidden = !verdict;
    // The verdict is what is accepted, and never the second opinion.
    $("#accept").value = verdict ?? "";
    $("#accept span").textContent = verdict ? `Accept: ${spoken(verdict).toLowerCase()}` : "";
    for (const button of document.querySelectorAll("#answers button:not(#accept)")) {
      button.setAttribute("aria-pressed", button.value === rating);
    }
    $("#clear").hidden = !rating;
    $("#undo").disabled = !this.#history.length;
    $("#previous").disabled = !this.queue.beside(id, -1);
    $("#next").disabled = !this.queue.beside(id, 1);
  }

  #endView() {
    const [title, advice] =
      this.#sheet.checked < this.#sheet.claims
        ? ["Checking…", "Claims appear here as they are checked. You may close the page and come back."]
        : ["Nothing is waiting for review", "Download the sheet, or choose All to look through every claim."];
    const failed = this.queue.claims.filter((claim) => !claim.verdict).length;
    const errors = failed > 0 && element("p", "failure", `Rows that could not be checked: ${failed}. All shows why.`);
    return [element("div", "end", element("h2", "", title), element("p", "quiet", advice), errors)];
  }
}
