// A key presses the button, or enters the field, that names it in aria-keyshortcuts.
import { $ } from "./dom.js";

const IN_THE_LIST = { ArrowDown: "j", ArrowUp: "k" };
const FIELDS = "textarea, input:not([type=checkbox], [type=radio])";

const switchedOn = $("#keys input");
switchedOn.checked = localStorage.getItem("keys") !== "off";
switchedOn.onchange = () => localStorage.setItem("keys", switchedOn.checked ? "on" : "off");

document.addEventListener("keydown", (event) => {
  if ($("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches(FIELDS)) {
    if (event.key === "Escape") $("#reading").focus({ preventScroll: true });
    return;
  }
  // A key that is held down, Enter included, may move through claims, but must not rate ones that nobody has read.
  if (event.repeat && event.target.closest("#answers")) event.preventDefault();
  const arrow = event.target.closest("#claims, #speech a") && IN_THE_LIST[event.key];
  const key = arrow || (switchedOn.checked && /^\S$/.test(event.key) && event.key.toLowerCase());
  if (!key) return;
  // A menu that has the focus would take any letter or digit as a choice.
  if (event.target.matches("select")) event.preventDefault();
  const target = [...document.querySelectorAll("[aria-keyshortcuts]")].find((each) => each.ariaKeyShortcuts === key);
  if (!target?.offsetParent || (event.repeat && !"jk".includes(key))) return;
  event.preventDefault();
  target.matches(FIELDS) ? target.focus() : target.click();
});
