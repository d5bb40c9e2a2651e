// Addresses, as in #/resolve/mayhem-40k/roll?input=… They lie in the fragment, which no server is sent.

/**
 * @typedef {object} Route
 * @property {string} view
 * @property {string[]} parts The segments after the view's name.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the visitor leaves the view.
 * @property {() => void} [onQuery] Set by a view that redraws itself when only the query changes.
 */

/** @type {(signal: AbortSignal) => Route} */
export function currentRoute(signal) {
  const [segments, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [view, ...parts] = segments.split("/").map(decoded);
  return { view, parts, query: new URLSearchParams(query.join("?")), signal };
}

/** @param {string} segment */
function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Empty values are left out. @type {(parts: string[], query?: Record<string, string>) => string} */
export function href(parts, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${parts.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/**
 * Have the address follow the view, so that a reload or a shared link comes back to it.
 * @type {(route: Route, address: string) => void}
 */
export function track(route, address) {
  if (!route.signal.aborted) history.replaceState(null, "", address);
}

/**
 * Go to another query of the same view, at once, so that Back returns to this one.
 * @type {(route: Route, query: Record<string, string>) => void}
 */
export function advance(route, query) {
  history.pushState(null, "", href([route.view, ...route.parts], query));
  route.query = currentRoute(route.signal).query;
  route.onQuery?.();
}
