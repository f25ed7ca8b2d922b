/* Shows the screen that the address names, as in #/clusters?sort=doubt, and keeps the status line fresh. */
import { askForToken, keepToken, noteAccess, presentToken, shareToken } from "./access.js";
import { Refusal, get } from "./api.js";
import { drawAudit } from "./audit.js";
import { drawCluster } from "./cluster.js";
import { drawClusters } from "./clusters.js";
import { drawDecisions } from "./decisions.js";
import { drawDownload } from "./download.js";
import { addressOf, box, button, counted, empty, fill, link, loaded } from "./elements.js";
import { drawOverview } from "./overview.js";
import { drawReview } from "./review.js";

const POLL_MILLISECONDS = 3000;

/** @type {Map<string, {title: string, tab: string, draw: import("./types").Screen, needsClusters?: boolean}>} */
const screens = new Map([
  ["overview", { title: "Overview", tab: "overview", draw: drawOverview }],
  ["clusters", { title: "Clusters", tab: "clusters", draw: drawClusters, needsClusters: true }],
  ["cluster", { title: "Cluster", tab: "clusters", draw: drawCluster, needsClusters: true }],
  ["review", { title: "Review", tab: "review", draw: drawReview, needsClusters: true }],
  ["audit", { title: "Audit", tab: "audit", draw: drawAudit, needsClusters: true }],
  ["decisions", { title: "Decisions", tab: "decisions", draw: drawDecisions, needsClusters: true }],
  ["download", { title: "Download", tab: "download", draw: drawDownload }],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const statusLine = /** @type {HTMLElement} */ (document.querySelector("#status"));

const isLockedOut = (/** @type {unknown} */ error) => error instanceof Refusal && error.code === 401;

async function refreshStatus() {
  const token = presentToken();
  try {
    const status = await get("status");
    noteAccess(token, true);
    statusLine.className = status.status === "active" ? "well" : "unwell";
    fill(
      statusLine,
      counted(status.records, "record"),
      status.rejected_rows > 0 && [" · ", link(addressOf("download"), counted(status.rejected_rows, "rejected row"))],
      status.status === "active" ? status.reading && " · reading" : ` · ${status.status}`,
    );
    return status;
  } catch (error) {
    if (isLockedOut(error)) noteAccess(token, false);
    statusLine.className = "unwell";
    fill(statusLine, isLockedOut(error) ? "No access" : "No connection");
    throw error;
  }
}

async function poll() {
  if (!document.hidden) await refreshStatus().catch(() => "the status line shows it");
  setTimeout(poll, POLL_MILLISECONDS);
}

/** @param {string} name @param {URLSearchParams} parameters */
async function draw(name, parameters) {
  const status = await refreshStatus();
  const screen = screens.get(name);
  if (!screen) return empty("There is no such screen", link(addressOf("overview"), "Go to the overview"));
  if (!status.records)
    return empty(
      "There are no records yet",
      status.reading
        ? "The inputs are being read. "
        : "Give doppel serve a file, or send records to /api/records. ",
      button("Look again", show),
    );
  if (screen.needsClusters && !status.has_clusters)
    return empty(
      "This topology makes no clusters",
      "Its results are under ",
      link(addressOf("download"), "Download"),
      ".",
    );
  return [
    status.reading &&
      box("done", "The inputs are still being read, so this may change.", button("Refresh", show)),
    await screen.draw(status, parameters),
  ];
}

/* Each entry of the tab's history has a key, under which its place on the screen is kept. A screen is drawn anew
 * when it is come back to, so the place is restored once it has grown long enough. */
/** @type {Map<number, number>} */
const places = new Map();
let placeKey = 0;
let wantedPlace = 0;

function changePlace() {
  places.set(placeKey, wantedPlace || scrollY);
  if (!history.state) history.replaceState({ key: Math.random() }, "");
  placeKey = history.state.key;
  wantedPlace = places.get(placeKey) || 0;
}

function restorePlace() {
  if (!wantedPlace) return;
  scrollTo(0, wantedPlace);
  if (scrollY >= wantedPlace - 1) wantedPlace = 0;
}

/** @param {string} text A link that is cut off may end within an escape. */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function show() {
  if (location.hash.startsWith("#token=")) {
    keepToken(unescaped(location.hash.slice("#token=".length)));
    history.replaceState(null, "", addressOf("overview")); /* so that a copied address gives no access */
  }
  changePlace();
  const [path, query] = location.hash.slice("#/".length).split("?");
  const name = path || "overview";
  const { title, tab } = screens.get(name) || { title: "Not found", tab: "" };
  document.title = `${title} · doppel`;
  for (const anchor of document.querySelectorAll("nav a"))
    anchor.setAttribute("aria-current", anchor.getAttribute("href") === addressOf(tab) ? "page" : "false");
  /* A reply that comes after the next screen has opened fills an element that is no longer shown. */
  fill(
    main,
    loaded("Loading…", () =>
      draw(name, new URLSearchParams(query)).catch((error) => {
        if (isLockedOut(error)) return askForToken(show);
        throw error;
      }),
    ),
  );
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/* A key presses the button on the screen that names it. A held key must not answer questions unseen. */
addEventListener("keydown", (event) => {
  if (
    event.repeat ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.target instanceof HTMLInputElement ||
    event.target instanceof HTMLSelectElement
  )
    return;
  for (const control of main.querySelectorAll("button"))
    if (control.dataset.key === event.key.toLowerCase()) control.click();
});
addEventListener("hashchange", show);
history.scrollRestoration = "manual";
new ResizeObserver(restorePlace).observe(main);
for (const ownMove of ["wheel", "pointerdown", "keydown"]) addEventListener(ownMove, () => (wantedPlace = 0));
shareToken(show);
show();
setTimeout(poll, POLL_MILLISECONDS);
