// The service worker of a hosted page. It asks the network first, so a new version shows at once,
// and keeps the page alone: profiles are never cached.

/** The page registers it with its own address for a scope, whatever it is called. */
const PAGE = self.registration.scope;
const CACHE = `selftime ${PAGE}`;
/** After this long without the whole page, the kept one is shown. */
const PATIENCE_MS = 3000;

/**
 * A redirect, as to a login, is passed on for the browser to follow, and never kept.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function fetchAndKeep(request) {
  const response = await fetch(request, { cache: "no-cache", redirect: "manual" });
  if (response.ok) await (await caches.open(CACHE)).put(PAGE, response.clone());
  return response;
}

/**
 * @param {Promise<Response>} fresh
 * @returns {Promise<Response>}
 */
async function freshOrKept(fresh) {
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  const answered = fresh.then(
    (response) => (response.status >= 500 ? kept : response),
    () => kept,
  );
  return Promise.race([answered, late]);
}

self.addEventListener("install", (event) => {
  event.waitUntil(fetchAndKeep(new Request(PAGE)).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || ![PAGE, `${PAGE}index.html`].includes(origin + pathname))
    return;
  const fresh = fetchAndKeep(event.request);
  event.waitUntil(fresh.catch(() => {}));
  event.respondWith(freshOrKept(fresh));
});
