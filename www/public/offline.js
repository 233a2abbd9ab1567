// The service worker of a hosted page. It asks the network first, so a new version shows at once,
// and keeps the page alone: profiles are never cached.
const CACHE = `selftime ${self.registration.scope}`;
const PAGE = new URL("./", self.location).href;

/** @returns {Promise<Response>} */
async function fetchAndKeep() {
  const response = await fetch(PAGE, { cache: "no-cache" });
  if (!response.ok) throw new Error(`The page answered ${response.status}.`);
  await (await caches.open(CACHE)).put(PAGE, response.clone());
  return response;
}

self.addEventListener("install", (event) => {
  event.waitUntil(fetchAndKeep().then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if ([PAGE, `${PAGE}index.html`].includes(origin + pathname)) {
    const kept = async () => (await caches.match(PAGE, { cacheName: CACHE })) ?? Response.error();
    event.respondWith(fetchAndKeep().catch(kept));
  }
});
