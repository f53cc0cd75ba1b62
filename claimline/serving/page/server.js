import { askForToken, identity, randomKey } from "./identity.js";

const NO_ANSWER = "The server does not answer.";
const PATIENCE = 20_000;
// What a proxy says when the server behind it is away.
const AWAY = [502, 504];

export class Refusal extends Error {
  constructor(status, body) {
    super(body.error);
    Object.assign(this, { status, body });
  }
}

/** Slow work passes a `signal` of its own, or null, and then has no time limit. */
export async function call(path, { query, json, signal, ...options } = {}) {
  const address = query ? `${path}?${new URLSearchParams(query)}` : path;
  for (;;) {
    const response = await fetch(address, {
      headers: { ...identity(), ...(json && { "Content-Type": "application/json" }) },
      body: json && JSON.stringify(json),
      signal: signal === undefined ? AbortSignal.timeout(PATIENCE) : signal,
      ...options,
    }).catch(unanswered);
    if (response.ok) return response;
    if (response.status !== 401)
      throw new Refusal(response.status, await response.json().catch(() => fromAProxy(response)));
    await askForToken();
  }
}

export const read = async (path, options) => (await call(path, options)).json().catch(unanswered);

export const post = (path, options) => read(path, { method: "POST", ...options });

const unsettled = new Map();

/** `send` gets the same key at every try, so that the server stores nothing twice where only its answer was lost. */
export async function once(path, send) {
  if (!unsettled.has(path)) unsettled.set(path, randomKey());
  const answer = await send(unsettled.get(path));
  unsettled.delete(path);
  return answer;
}

export function requireRoom(name, bytes, limit) {
  if (bytes > limit)
    throw new Error(`${name} is larger than the limit of ${Math.floor(limit / 2 ** 20)} MiB. Split it.`);
}

function unanswered() {
  throw new Error(NO_ANSWER);
}

function fromAProxy({ status }) {
  if (status === 413)
    return { error: "That is more than the proxy in front of the server takes. Split it, or have its limit raised." };
  return { error: AWAY.includes(status) ? NO_ANSWER : `The server answered ${status}. Try again.` };
}
