// The public REST API. Every address is relative, since the server may stand under a path prefix.

/** @typedef {{ pointer: string, detail: string }} Fault */

// A weak signal neither answers nor fails.
const PATIENCE_MS = 45_000;

/** A refusal by the server, or no answer at all (status 0). */
export class Problem extends Error {
  /** @param {number} status @param {{ detail: string, code?: string, errors?: Fault[] }} body */
  constructor(status, { detail, code = "", errors = [] }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.errors = errors;
  }
}

/** @param {unknown} error */
export const isOffline = (error) => error instanceof Problem && error.status === 0;

/** @returns {never} */
function unreachable() {
  throw new Problem(0, {
    detail: "This needs the server, which cannot be reached. Check the connection, and try again.",
  });
}

/** 128 random bits. Over plain HTTP a browser has no `randomUUID`. */
export const randomText = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * A template tag that escapes each value as one segment.
 * @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string}
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {string} address */
export const absolute = (address) => new URL(address, location.href).href;

/** @param {string} address @param {RequestInit} [options] */
export async function request(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS), ...options }).catch(unreachable);
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Problem(response.status, { detail: `The server answered ${response.status}.`, ...body });
}

/** @type {(address: string, headers?: Record<string, string>) => Promise<Json>} */
export const get = async (address, headers) => (await request(address, { headers })).json().catch(unreachable);

/** A Blob is sent as it is. @type {(address: string, body: Json, headers?: Record<string, string>) => Promise<Json>} */
export async function post(address, body, headers) {
  const response = await request(address, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
  return response.json().catch(unreachable);
}

/** Every page of a list. @type {(address: string, headers?: Record<string, string>) => Promise<Json[]>} */
export async function all(address, headers) {
  const url = new URL(absolute(address));
  const items = [];
  for (;;) {
    const page = await get(url.href, headers);
    items.push(...page.items);
    if (!page.nextCursor) return items;
    url.searchParams.set("cursor", page.nextCursor);
  }
}

/** @type {(operation: string, ruleset: string, input: Json, dice?: Json) => Promise<Api["Resolution"]>} */
export const resolve = (operation, ruleset, input, dice) =>
  post(path`v1/resolve/${operation}`, { ruleset, input, dice });

/** @type {(operation: string, ruleset: string, input: Json) => Promise<Api["Odds"]>} */
export const odds = (operation, ruleset, input) => post(path`v1/odds/${operation}`, { ruleset, input });

/** @type {(receipt: Json) => Promise<Api["Verdict"]>} */
export const verify = (receipt) => post("v1/verify", receipt);

/** The dice that make a request fall the same way again. @param {Api["Resolution"]} resolution */
export const sameDice = ({ dice }) => (dice.seed === null ? { faces: dice.faces } : { seed: dice.seed });

/** A ruling against a request, in the form of a refusal. @param {Api["Violation"][]} violations */
export const forbidden = (violations) =>
  new Problem(200, {
    detail: violations.map((each) => each.message).join(" "),
    errors: violations.map((each) => ({ pointer: each.path, detail: each.message })),
  });
