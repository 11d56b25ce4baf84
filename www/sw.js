// Serves one version of the site from a cache, with the headers that static hosts do not send.
// It stores and answers for the site's own files and nothing else, and it leaves when the site has.

// tools/stamp-site.sh fills these in. A host that removes a file removes its line too.
const VERSION = "";
const FILES = `
`
  .trim()
  .split("\n");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
const CACHE_PREFIX = `fewgenes ${SCOPE} `;
// The count makes a removed file an update, so that it leaves every browser's cache as well.
const CACHE = `${CACHE_PREFIX}${VERSION} ${FILES.length}`;
/** What index.html has, and another site's front page has not. */
const MARK = "<title>fewgenes</title>";
/** How long the page waits to hear whether the host still has the site. */
const PATIENCE_MS = 1000;

const HEADERS = {
  // These two allow shared memory, and so threads.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  // The policy in index.html does not reach a worker that is loaded from an address; this does.
  "Content-Security-Policy":
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'",
};

/** Pages that are still open may ask for the site to be stored after it has left. */
let hasLeft = false;

/**
 * @param {Cache} cache
 * @param {string} path
 */
async function keep(cache, path) {
  if (await cache.match(path)) return;
  const response = await fetch(path, { cache: "no-cache" });
  // Some hosts answer a missing file with a web page, and say that all is well.
  const isStandIn = path !== SCOPE && response.headers.get("Content-Type")?.startsWith("text/html");
  if (response.ok && !isStandIn) return cache.put(path, response);
  const isMissing = response.ok || [403, 404].includes(response.status);
  // A host may leave out a gene-set collection, or refuse a kind of file that it does not know.
  const isOptional = path !== SCOPE && !path.startsWith("./code-");
  if (!isMissing || !isOptional) throw new Error(`The host did not send ${path}.`);
}

async function keepEverything() {
  if (hasLeft) throw new Error("The site has left this address.");
  // Opening a cache creates it, so a second opening could undo its deletion.
  const cache = await caches.open(CACHE);
  // Hosts often redirect index.html to its folder, which is also what people open.
  for (const path of FILES) await keep(cache, path === "./index.html" ? SCOPE : path);
}

/**
 * @param {string} url
 * @returns {string} the address that its file is stored under
 */
function storedAs(url) {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/index\.html$/, "");
}

const OWN = new Set(FILES.map((path) => storedAs(new URL(path, SCOPE).href)));

/**
 * The code of a newer version counts too, since its worker needs the headers.
 * @param {string} address
 * @returns {boolean}
 */
function isOwn(address) {
  return OWN.has(address) || (address.startsWith(SCOPE) && /^code-\d+\//.test(address.slice(SCOPE.length)));
}

/**
 * A host that is out of reach or failing has not replaced the site: that is what the cache is for.
 * @returns {Promise<boolean>} whether the host now gives something else at the site's address
 */
async function leavesIfGone() {
  try {
    const response = await fetch(SCOPE, { cache: "no-cache", redirect: "manual" });
    if (response.status >= 500 || (await response.text()).includes(MARK)) return false;
  } catch {
    return false;
  }
  hasLeft = true;
  await worker.registration.unregister();
  await dropVersions(() => true);
  return true;
}

/**
 * @param {FetchEvent} event a visit to the site's page
 * @returns {Promise<Response>}
 */
async function servePage(event) {
  const leaving = leavesIfGone();
  event.waitUntil(leaving);
  const isGone = await Promise.race([leaving, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return isGone ? fetch(event.request) : serve(event.request);
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function serve(request) {
  const response =
    (await caches.match(storedAs(request.url), { cacheName: CACHE })) ?? (await fetch(request));
  if (response.type === "opaqueredirect") return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(HEADERS)) headers.set(name, value);
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}

/** @param {(cache: string) => boolean} isUnwanted */
async function dropVersions(isUnwanted) {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && isUnwanted(name)) await caches.delete(name);
  }
}

/** @param {ExtendableMessageEvent} event */
async function takeOverIfAlone(event) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (tabs.filter((tab) => storedAs(tab.url) === SCOPE).length <= 1) await worker.skipWaiting();
  else event.source?.postMessage("declined");
}

// A first visit does not wait for the download. An update is complete before it can take over.
worker.addEventListener("install", (event) => {
  if (worker.registration.active) event.waitUntil(keepEverything());
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(dropVersions((name) => name !== CACHE).then(() => worker.clients.claim()));
});

worker.addEventListener("message", (event) => {
  if (event.data === "take-over") event.waitUntil(takeOverIfAlone(event));
  else event.waitUntil(keepEverything().then(() => event.source?.postMessage("kept")));
});

worker.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  const address = storedAs(url);
  if (method !== "GET" || !isOwn(address)) return;
  event.respondWith(address === SCOPE && mode === "navigate" ? servePage(event) : serve(event.request));
});
