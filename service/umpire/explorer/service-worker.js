// Answers from this device when the server cannot. The server puts a line before this one that sets RELEASE.

const worker = /** @type {Json} */ (self);
const SCOPE = worker.registration.scope;
const [PAGE, RULES] = [`${SCOPE} page ${RELEASE.digest}`, `${SCOPE} rules`];
const FILES = RELEASE.files.map((file) => SCOPE + file);
// A weak signal neither answers nor fails.
const PATIENCE_MS = 3000;

async function install() {
  await (await caches.open(PAGE)).addAll(FILES);
  await worker.skipWaiting();
}

async function activate() {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(`${SCOPE} page `) && name !== PAGE);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @type {(request: Request, address: string) => Promise<Response>} */
const pageFile = async (request, address) =>
  (await caches.match(address, { cacheName: PAGE, ignoreVary: true })) ?? fetch(request);

/** The server's answer if it comes in time, and otherwise its last. @param {Request} request */
async function rules(request) {
  const cache = await caches.open(RULES);
  const kept = await cache.match(request, { ignoreVary: true });
  const fresh = fetch(request).then(async (response) => {
    if (response.ok) await cache.put(request, response.clone()).catch(() => null);
    return response.status >= 500 && kept ? kept : response;
  });
  if (!kept) return fresh;
  return Promise.race([fresh.catch(() => kept), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

worker.addEventListener("install", (/** @type {Json} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {Json} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {Json} */ event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.method !== "GET") return;
  if (FILES.includes(address)) event.respondWith(pageFile(request, address));
  else if (address.startsWith(`${SCOPE}v1/rulesets`)) event.respondWith(rules(request));
});
