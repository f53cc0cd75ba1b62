// The few pieces from which every view is made.
export const $ = (selector, within = document) => within.querySelector(selector);

/** A string among the children becomes a text node, so that nothing from a user is ever read as markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

/** For a user's own text, which may run from right to left. */
export const written = (tag, className, ...children) =>
  Object.assign(element(tag, className, children), { dir: "auto" });

/** For a click's handler. The second click of a double one may land on what the first has put in its place. */
export const onceOnly = (action) => (event) => {
  if (event.detail < 2) action();
};

export const button = (className, label, action) =>
  Object.assign(element("button", className, label), { type: "button", onclick: onceOnly(action) });

export const section = (title, ...body) => element("section", "", element("h3", "", title), body);

export const folded = (title, ...body) => element("details", "", element("summary", "", title), body);

export const badge = (name) => element("span", `badge ${name}`, spoken(name));

/** Plain text, unless `url` is a web address. */
export function link(text, url) {
  if (!/^https?:\/\//i.test(url ?? "")) return element("bdi", "", text);
  return Object.assign(written("a", "", text), { href: url, target: "_blank", rel: "noreferrer" });
}

export const spoken = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

const drawn = new WeakMap();
const FOCUSABLE = "a, button, summary";

/** Only when `from` has changed, so that a colleague's work moves nothing else. The focus keeps its place. */
export function redraw(container, from, children) {
  if (drawn.get(container) === JSON.stringify(from)) return;
  drawn.set(container, JSON.stringify(from));
  const focused = [...container.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  container.replaceChildren(...[children()].flat(Infinity).filter(Boolean));
  if (focused >= 0) (container.querySelectorAll(FOCUSABLE)[focused] ?? $("#reading")).focus({ preventScroll: true });
}

/** A screen reader says a live region again whenever it is written. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Each is `[value, label]`. */
export const options = (choices) => choices.map(([value, label]) => new Option(label, value));

/** Resolves to the value of the button that closed the dialog, or to "" after Escape. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
