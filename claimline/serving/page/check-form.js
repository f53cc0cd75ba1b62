// A dialog that sends slow work, with its sources. It can be cancelled, and its draft stays until the work is stored.
import { desk } from "./desk.js";
import { $, button, element } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { askForName } from "./identity.js";
import { once, post, requireRoom } from "./server.js";

export const typedText = () => ({ name: "", text: "" });

export class CheckForm {
  #sending = null;

  /** `label` is its button's. `blank` makes an empty draft, which is also the body that is sent. */
  constructor(dialog, { label, blank, onKept }) {
    Object.assign(this, { dialog, label, blank, onKept, form: $("form", dialog) });
    if ("speaker" in blank()) this.form.append($("#origin-fields").content.cloneNode(true));
    this.form.append($("#check-fields").content.cloneNode(true));
    this.form.oninput = ({ target: { name, value } }) => this.change(() => name && (this.draft[name] = value), false);
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
    $(".add-text", dialog).onclick = () => {
      this.change(() => this.draft.sources.push(typedText()));
      $(".sources .given:last-child input", dialog).focus();
    };
    this.chooseFiles($(".add-files", dialog), $(".files", dialog), (files) => {
      this.draft.sources = [...this.draft.sources.filter((each) => each.name || each.text), ...files];
    });
    $(".clear", dialog).onclick = () => this.change(() => (this.draft = blank()));
    $(".cancel", dialog).onclick = () => this.#cancel();
    dialog.oncancel = () => this.#cancel();
  }

  open(path) {
    Object.assign(this, { path, draft: draftOf(path) ?? this.blank() });
    this.#showState("");
    this.draw();
    this.dialog.showModal();
  }

  change(alter, redraws = true) {
    alter();
    keepDraft(this.path, holdsText(this.draft) && this.draft);
    if (redraws) this.draw();
  }

  draw() {
    for (const field of this.form.querySelectorAll("[name]")) field.value = this.draft[field.name];
    const remove = (at) => () => {
      this.change(() => this.draft.sources.splice(at, 1));
      $(".add-text", this.dialog).focus();
    };
    $(".sources", this.dialog).replaceChildren(
      ...this.draft.sources.map((each, at) => givenView(each, `source ${at + 1}`, remove(at))),
    );
  }

  chooseFiles(trigger, input, take) {
    trigger.onclick = () => Object.assign(input, { accept: desk.server.document_formats.join() }).click();
    input.onchange = async () => {
      try {
        const files = await Promise.all([...input.files].map(readFile));
        this.change(() => take(files));
      } catch (error) {
        this.#showState(error.message);
      }
      input.value = "";
    };
  }

  async #send() {
    if (!desk.reviewer) await askForName();
    const { signal } = (this.#sending = new AbortController());
    const [path, sent] = [this.path, JSON.stringify(this.draft)];
    this.#showState("");
    try {
      requireRoom("The text with its files", sent.length, desk.server.largest_request);
      const place = await once(path, async (key) => {
        const { ticket } = await post(path, { query: { key }, json: this.draft, signal });
        return post(`page/tickets/${ticket}`);
      });
      if (JSON.stringify(draftOf(path)) === sent && !(signal.aborted && this.dialog.open)) keepDraft(path);
      if (!signal.aborted) this.#cancel();
      this.onKept(place);
    } catch (error) {
      if (signal.aborted) return;
      this.#sending = null;
      this.#showState(error.message);
    }
  }

  #cancel() {
    this.#sending?.abort();
    this.#sending = null;
    this.dialog.close();
  }

  #showState(failure) {
    Object.assign($(".primary", this.dialog), {
      disabled: Boolean(this.#sending),
      textContent: this.#sending ? "Checking…" : this.label,
    });
    $(".failure", this.dialog).textContent = failure;
  }
}

/** A typed text with its name, or a chosen file. Typing changes `given` in place. */
export function givenView(given, what, remove) {
  const field = (tag, key, properties) =>
    Object.assign(element(tag), {
      value: given[key],
      dir: "auto",
      oninput: ({ target }) => (given[key] = target.value),
      ...properties,
    });
  const removal = remove && Object.assign(button("plain", "Remove", remove), { ariaLabel: `Remove ${what}` });
  if (!("text" in given))
    return element("div", "given", element("p", "file", given.name, !given.file && " (choose it again)"), removal);
  return element(
    "div",
    "given",
    field("input", "name", { placeholder: "Name or title", ariaLabel: `Name of ${what}`, maxLength: 255 }),
    removal,
    field("textarea", "text", { placeholder: "Paste the text", ariaLabel: `Text of ${what}`, rows: 4 }),
  );
}

const holdsText = (value) => (typeof value === "string" ? value !== "" : Object.values(value).some(holdsText));

function readFile(file) {
  // Base64 takes a third more room.
  requireRoom(file.name, file.size, desk.server.largest_request * 0.75);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, file: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.readAsDataURL(file);
  });
}
