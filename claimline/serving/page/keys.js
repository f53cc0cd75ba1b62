// A key presses the button that names it in aria-keyshortcuts.
import { $ } from "./dom.js";

const IN_THE_LIST = { ArrowDown: "j", ArrowUp: "k" };

export function setUpKeys() {
  document.addEventListener("keydown", (event) => {
    const arrow = event.target.closest("#claims") && IN_THE_LIST[event.key];
    const typing = event.target.closest("dialog, select, textarea");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !(arrow || $("#keys input").checked)) return;
    const key = arrow || event.key.toLowerCase();
    const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find((candidate) => candidate.ariaKeyShortcuts === key);
    // A key held down may move through claims, but must not rate ones that nobody has read.
    if (!button?.offsetParent || (event.repeat && !"jk".includes(key))) return;
    event.preventDefault();
    button.click();
  });
}
