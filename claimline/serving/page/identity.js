// The reviewer's name and token. Both go in headers and never in a cookie, which other sites' pages could use.
import { $, ask } from "./dom.js";

export const randomKey = () => [...crypto.getRandomValues(new Uint32Array(4))].join("_");

const TAB = randomKey();

export const typedName = () => localStorage.getItem("reviewer");

const token = () => sessionStorage.getItem("token") ?? localStorage.getItem("token");

export const identity = () => ({
  "Claimline-Tab": TAB,
  ...(typedName() && { "Claimline-Reviewer": encodeURIComponent(typedName()) }),
  ...(token() && { Authorization: `Bearer ${token()}` }),
});

export async function askForName() {
  const field = $("#name-dialog input");
  field.value = typedName() ?? "";
  if (await ask($("#name-dialog"))) localStorage.setItem("reviewer", field.value.replace(/[\s\p{Cc}]+/gu, " ").trim());
}

export function forgetToken() {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem("token");
}

let asking = null;

/** Requests that are refused together wait for one answer. */
export const askForToken = () => (asking ??= tokenDialog().finally(() => (asking = null)));

async function tokenDialog() {
  const form = $("#token-dialog form");
  form.reset();
  $(".failure", form).textContent = token() ? "That token is not this server's." : "";
  forgetToken();
  if (!(await ask($("#token-dialog")))) return;
  (form.elements.remember.checked ? localStorage : sessionStorage).setItem("token", form.elements.token.value.trim());
}
