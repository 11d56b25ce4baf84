// What the page needs from the browser that is shorter to say here than through web-sys.

/**
 * Starts the worker, whose pool has one thread a core unless the address says `?threads=N`.
 * @param {string} channel where its threads report a crash
 * @returns {Worker}
 */
export function startWorker(channel) {
  let script = new URL("coordinator.js", import.meta.url).href;
  if (!navigator.serviceWorker?.controller) {
    // With nothing to add the security policy as a header, a blob inherits that of the page.
    const loader = new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
    script = URL.createObjectURL(loader);
  }
  const wanted = Number.parseInt(new URLSearchParams(location.search).get("threads") ?? "", 10);
  const worker = new Worker(script, { type: "module" });
  worker.postMessage({ channel, threads: wanted > 0 ? Math.min(wanted, 64) : navigator.hardwareConcurrency });
  return worker;
}

/** Has the service worker store the whole site. On a slow link that must wait for what is needed now. */
export function keepOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  workers.onmessage = ({ data }) => {
    if (data === "kept") document.documentElement.dataset.offline = "ready";
  };
  workers.ready.then(({ active }) => active?.postMessage("keep-offline"));
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @returns {Promise<File[]>} what the user picks in the browser's dialog, if anything */
export function chooseFiles() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(Array.from(input.files ?? []));
    input.click();
  });
}

/** Enough for a figure as wide as a journal's page, at 300 dots an inch. */
const PNG_WIDTH = 2400;

/**
 * @param {string} name
 * @param {string} svg
 * @returns {Promise<void>}
 */
export async function downloadPng(name, svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_WIDTH, Math.round((PNG_WIDTH * image.height) / image.width));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download(name, await canvas.convertToBlob());
}

/**
 * @param {string} path one of the site's own files
 * @returns {Promise<File>} named after its whole path, so that no file of the user's is taken for it
 */
export async function fetchFile(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`the site answered ${response.status}`);
  return new File([await response.blob()], path.replaceAll("/", "-"));
}

/**
 * @param {File} file
 * @param {string} name
 * @returns {File} the same bytes, which are not copied
 */
export function renamed(file, name) {
  return new File([file], name, { lastModified: file.lastModified });
}

/**
 * The files of a drop and of its folders. One from a folder is named after its whole path.
 * @param {DataTransfer} transfer which is emptied as soon as its event has been handled
 * @returns {Promise<File[]>}
 */
export async function droppedFiles(transfer) {
  const items = Array.from(transfer.items).filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>} without hidden files
 */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [renamed(file, entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder is listed in batches, of which the last is empty.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}
