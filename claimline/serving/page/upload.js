// Sends a file, and when it is refused, asks how to read it.
import { $, reporting } from "./dom.js";
import { read } from "./server.js";

export function setUpUploading(onTaken, largestFile) {
  const dialog = $("#reading-dialog");
  const form = dialog.querySelector("form");
  const [button, again] = [$("#upload"), form.querySelector(".primary")];
  let file = null;

  async function send() {
    const query = new URLSearchParams([["name", file.name], ...new FormData(form)]);
    button.textContent = "Uploading…";
    button.disabled = again.disabled = true;
    try {
      const { id } = await read(`/page/sheets?${query}`, { method: "POST", body: file });
      dialog.close();
      onTaken(id);
    } catch (error) {
      form.querySelector(".failure").textContent = error.message;
      if (!dialog.open) dialog.showModal();
    } finally {
      button.textContent = "Upload a file";
      button.disabled = again.disabled = false;
    }
  }

  button.onclick = () => $("#file").click();
  form.querySelector(".cancel").onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  $("#file").onchange = reporting(async ({ target }) => {
    [file] = target.files;
    target.value = "";
    form.reset();
    if (file?.size > largestFile()) {
      const limit = `the limit of ${largestFile() / 2 ** 20} MiB`;
      throw new Error(`${file.name} is larger than ${limit}. Split it, or use claimline check --input.`);
    }
    if (file) await send();
  });
}
