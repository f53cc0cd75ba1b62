// Each of these modules sets up its own part of the page.
import "./claim.js";
import "./context.js";
import "./correction.js";
import "./download.js";
import "./keys.js";
import "./list.js";
import "./note.js";
import "./nothing.js";
import "./speech.js";
import "./upload.js";

import { desk, draw, drawWith, openLink, refresh } from "./desk.js";
import { $, setText } from "./dom.js";
import { hasDrafts } from "./drafts.js";
import { askForName, forgetToken } from "./identity.js";
import { call } from "./server.js";
import { hasUnsaved } from "./steps.js";
import { inTurn } from "./turns.js";

let waiting = null;

/** In milliseconds. It is shortest while the reviewer waits for a first claim to be checked. */
function pause({ sheet, claim }) {
  if (document.hidden) return 30_000;
  return sheet && !claim && sheet.checked < sheet.claims ? 500 : 2_000;
}

async function follow() {
  await inTurn(async () => {
    const isFirst = !desk.server;
    const failure = await (isFirst ? openLink(location.hash) : refresh()).then(
      () => "",
      (error) => `${error.message} Trying again…`,
    );
    $("#offline").hidden = !failure;
    setText($("#offline"), failure);
    if (isFirst && desk.server && !desk.reviewer) askForName().then(draw);
  });
  clearTimeout(waiting);
  waiting = setTimeout(follow, pause(desk));
}

function signOut() {
  if (!confirm(`Sign out as ${desk.reviewer}?`)) return;
  forgetToken();
  location.reload();
}

drawWith(({ server, reviewer, sheet }) => {
  document.title = sheet ? `${sheet.name} · Claimline` : "Claimline review";
  document.body.classList.toggle("searches", server.finds_evidence);
  $("#model").textContent = server.model;
  $("#invented").hidden = !server.model.endsWith("(sample)");
  setText($("#reviewer"), reviewer ?? "Give your name");
  $("#reviewer").ariaLabel = reviewer && `${reviewer}: ${server.token_of ? "sign out" : "change your name"}`;
});

$("#reviewer").onclick = () => (desk.server?.token_of ? signOut() : askForName().then(draw));
addEventListener("claimshown", () => {
  $("#reading").scrollTop = 0;
  if ($("#work").getBoundingClientRect().top < 0) $("#work").scrollIntoView();
  $("#announcement").textContent = desk.claim ? $("#heading h2").textContent : "";
});
addEventListener("saved", follow);
addEventListener("hashchange", ({ newURL }) => inTurn(() => openLink(new URL(newURL).hash)));
addEventListener("beforeunload", (event) => (hasUnsaved() || hasDrafts()) && event.preventDefault());
// If this is lost, the claim is free again after a few minutes.
addEventListener("pagehide", () => call("page/leaving", { method: "POST", keepalive: true }).catch(() => {}));
document.addEventListener("visibilitychange", () => document.hidden || follow());
follow();
