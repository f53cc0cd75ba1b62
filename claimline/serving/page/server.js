import { $ } from "./dom.js";

export const NO_ANSWER = "The server does not answer. Check that claimline serve is running, then try again.";

let asking = null;

/** The token goes in a header and never in a cookie, which a browser would also send for other sites' pages. */
export async function call(path, { method = "GET", json, body } = {}) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...(json && { "Content-Type": "application/json" }) };
    const response = await fetch(path, { method, headers, body: json ? JSON.stringify(json) : body }).catch(() => {
      throw new Error(NO_ANSWER);
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const refusal = await response.json().catch(() => ({ error: `The server answered ${response.status}. Try again.` }));
      throw new Error(refusal.error);
    }
    asking ??= askForToken(token !== null).finally(() => (asking = null));
    await asking;
  }
}

export const read = async (path, options) => (await call(path, options)).json();

function askForToken(again) {
  const dialog = $("#token-dialog");
  const form = dialog.querySelector("form");
  form.reset();
  form.onsubmit = () => sessionStorage.setItem("token", form.elements.token.value.trim());
  dialog.querySelector(".failure").textContent = again ? "That token is not this server's." : "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}
