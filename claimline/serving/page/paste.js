// The form for one claim.
import { $ } from "./dom.js";
import { call } from "./server.js";

export function setUpPasting(onKept) {
  const dialog = $("#paste-dialog");
  const form = dialog.querySelector("form");
  const [submit, failure] = [form.querySelector(".primary"), form.querySelector(".failure")];
  $("#paste").onclick = () => dialog.showModal();
  form.querySelector(".cancel").onclick = () => dialog.close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    Object.assign(submit, { disabled: true, textContent: "Checking…" });
    failure.textContent = "";
    try {
      const json = { ...Object.fromEntries(new FormData(form)), keep: true };
      const response = await call("/v1/check", { method: "POST", json });
      form.reset();
      dialog.close();
      onKept(new URL(response.headers.get("Location"), location).hash);
    } catch (error) {
      failure.textContent = error.message;
    } finally {
      Object.assign(submit, { disabled: false, textContent: "Check" });
    }
  };
}
