// Shows the view that the address names.

import { fill, h, one } from "./lib/dom.js";
import { ignoreDoubleTaps } from "./lib/double-taps.js";
import { prepareForOffline } from "./lib/offline.js";
import { currentRoute } from "./lib/router.js";
import { trouble } from "./parts/notices.js";
import { openRecord } from "./parts/record.js";

/** @type {Record<string, () => Promise<{ show: (route: Route) => Promise<Child> }>>} */
const VIEWS = {
  "": () => import("./views/home.js"),
  attack: () => import("./views/attack.js"),
  compare: () => import("./views/compare.js"),
  sheet: () => import("./views/sheet.js"),
  rules: () => import("./views/rules.js"),
  record: () => import("./views/record.js"),
  resolve: () => import("./views/resolve.js"),
  auction: () => import("./views/auction.js"),
  command: () => import("./views/command.js"),
  match: () => import("./views/match.js"),
  join: () => import("./views/match/join.js"),
  seat: () => import("./views/match/seat.js"),
  army: () => import("./views/army.js"),
  verify: () => import("./views/verify.js"),
  api: () => import("./views/reference.js"),
};

/** The views that stand under another's tab. @type {Record<string, string>} */
const TABS = { record: "rules", sheet: "rules", join: "match", seat: "match" };

const main = one("main");
let visit = new AbortController();
/** @type {Route | undefined} */
let shown;

/** @param {Route} route */
async function drawn(route) {
  try {
    if (!Object.hasOwn(VIEWS, route.view)) throw new Error("There is no page at this address.");
    return await (await VIEWS[route.view]()).show(route);
  } catch (error) {
    return [h("h1", "That page did not open"), trouble(error), h("a.button", { href: "#/" }, "Go to the front page")];
  }
}

async function navigate() {
  one("dialog").close();
  const { view, parts, query } = currentRoute(visit.signal);
  if (shown?.onQuery && String([view, parts]) === String([shown.view, shown.parts])) {
    shown.query = query;
    return shown.onQuery();
  }
  visit.abort();
  visit = new AbortController();
  const route = currentRoute(visit.signal);
  shown = route;
  main.setAttribute("aria-busy", "true");
  const page = await drawn(route);
  if (route.signal.aborted) return;
  fill(main, page);
  main.removeAttribute("aria-busy");
  for (const link of document.querySelectorAll(".masthead a")) {
    if (link.getAttribute("href") === `#/${TABS[route.view] ?? route.view}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  document.title = route.view ? `${one("h1").textContent} · Umpire` : "Umpire";
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("hashchange", navigate);
addEventListener("open-record", (/** @type {Json} */ { detail }) => openRecord(detail.book, detail.record));
// A file that misses its drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
ignoreDoubleTaps();
// The page works the same without a service worker, but for opening offline.
navigate().then(() => prepareForOffline().catch(() => null));
