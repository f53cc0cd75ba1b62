// What the page has open, and how that changes. Views register with `drawWith`, and only read it.
import { same } from "./dom.js";
import { typedName } from "./identity.js";
import { read } from "./server.js";
import { inTurn, showProblem, tell } from "./turns.js";

export const desk = {
  /** The model, the sheets, and the claims that colleagues have open. */
  server: null,
  sheetId: null,
  /** The claim on the screen. A rating goes to this one and no other. */
  claim: null,
  /** Why the link that was followed leads nowhere. */
  wrongLink: null,
  filter: null,
  listing: null,
  speech: null,
  get sheet() {
    return this.server?.sheets.find((each) => each.id === this.sheetId);
  },
  get reviewer() {
    return this.server?.token_of ?? typedName();
  },
};

const views = [];
/** The sheet as it stood when its list and the claim were last read. */
let followed = null;

export const drawWith = (view) => views.push(view);

export function draw() {
  if (desk.server) for (const view of views) view(desk);
}

export const addressOf = (sheet, claim) => `#sheet=${sheet}${claim ? `&claim=${claim}` : ""}`;

/** Runs `action` in its turn, unless another claim has come on the screen by then. */
export function onThisClaim(action) {
  const seen = desk.claim?.id;
  return inTurn(() => seen && desk.claim?.id === seen && action(desk.claim));
}

/** As a link would, but it takes its turn at once, ahead of any key that follows. */
export function goTo(sheet) {
  history.pushState(null, "", addressOf(sheet));
  return inTurn(() => open(sheet));
}

export async function openLink(hash) {
  const [, sheet, claim] = hash.match(/^#sheet=([1-9]\d{0,14})(?:&claim=([1-9]\d{0,14}))?$/) ?? [];
  if (sheet || hash.length < 2) return open(Number(sheet), Number(claim));
  await readServer();
  Object.assign(desk, {
    sheetId: null,
    claim: null,
    wrongLink: "This link names no sheet or claim. It may have been cut short.",
  });
  draw();
}

/** With no sheet, the newest. With no claim, the first that is to do. */
export async function open(sheetId, claimId) {
  await readServer();
  const sheet = sheetId ? desk.server.sheets.find((each) => each.id === sheetId) : desk.server.sheets[0];
  const claim = sheet && claimId ? await claimIn(sheet, claimId) : null;
  const isAnother = !sheet || sheet.id !== desk.sheetId || !desk.filter;
  const wrongLink =
    sheet && claimId && !claim ? `${sheet.name} has no checked claim ${claimId}. The link may be wrong.` : null;
  Object.assign(desk, { sheetId: sheet?.id ?? (sheetId || null), wrongLink });
  if (isAnother)
    Object.assign(desk, { claim: null, listing: null, speech: null, filter: sheet && firstFilter(sheet, claim) });
  showProblem("");
  tell("");
  await show(sheet && !claimId ? await firstClaim() : claim);
}

export async function setFilter(filter) {
  Object.assign(desk, { filter: { ...filter, since: desk.sheet.revision }, wrongLink: null });
  await readList({ claim: desk.claim?.id ?? 0 });
  const stays = desk.listing.entries.some((each) => each.id === desk.claim?.id);
  await show(stays ? desk.claim : await firstClaim());
}

/** `towards` is "next", "previous" or "to-do". Tells whether there was such a claim. */
export async function move(towards) {
  const claim = desk.sheet && (await another(towards, desk.claim?.id));
  if (claim) await show(claim);
  return Boolean(claim);
}

export async function turnTo(page) {
  await readList({ page });
  draw();
}

export async function show(claim) {
  const isAnother = claim?.id !== desk.claim?.id;
  desk.claim = claim;
  if (claim) desk.wrongLink = null;
  if (desk.sheetId && !desk.wrongLink) history.replaceState(null, "", addressOf(desk.sheetId, claim?.id));
  draw();
  if (isAnother) dispatchEvent(new Event("claimshown"));
  if (!desk.sheet) return;
  await readList({ claim: claim?.id ?? 0 });
  draw();
}

/** Takes in what has been checked, and what colleagues have done. */
export async function refresh() {
  const wasThere = Boolean(desk.sheet);
  await readServer();
  if (desk.sheet && !wasThere) return open(desk.sheetId);
  if (!desk.sheetId && !desk.wrongLink && desk.server.sheets.length) return open();
  if (!desk.sheet) desk.claim = null;
  else if (!same(desk.sheet, followed)) {
    if (desk.claim) desk.claim = await read(`page/claims/${desk.claim.id}`);
    await readList({ page: desk.listing?.page ?? 0 });
    followed = desk.sheet;
  }
  const first = desk.sheet && !desk.claim && !desk.wrongLink && (await firstClaim());
  if (first) await show(first);
  draw();
}

async function readServer() {
  desk.server = await read("page/state", { query: { claim: desk.claim?.id ?? 0 } });
}

async function readList(place) {
  desk.listing = await read(`page/sheets/${desk.sheetId}/claims`, { query: { ...desk.filter, ...place } });
  if (desk.sheet.kind === "document") desk.speech = await read(`page/sheets/${desk.sheetId}/text`);
}

async function claimIn(sheet, id) {
  const claim = await read(`page/claims/${id}`).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  return claim?.sheet === sheet.id ? claim : null;
}

function firstFilter(sheet, claim) {
  const waits =
    sheet.kind === "table" && (!claim || (claim.result.needs_review && !claim.result.error && !claim.work.review));
  return { state: waits ? "waiting" : "all", verdict: "", reviewer: "", words: "", since: sheet.revision };
}

const another = (towards, claim = 0) =>
  read(`page/sheets/${desk.sheetId}/another`, { query: { ...desk.filter, towards, claim } });

async function firstClaim() {
  return (await another("to-do")) ?? (desk.filter.state === "all" ? another("next") : null);
}
