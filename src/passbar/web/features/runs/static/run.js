// The served matrix: rows and details come from the server, and keep coming while the run is unfinished.
import { refreshRows, startMatrix } from "../matrix.js";
import { request } from "../shell.js";

const ASK_AGAIN_MS = { reading: 200, running: 1000 };
const heading = () => document.getElementById("heading").dataset;
// By id, since the run that /runs/latest names can change while the page is open.
const address = `/runs/${encodeURIComponent(heading().run)}`;
const shown = new Map([...document.querySelectorAll("[data-swap]")].map((part) => [part.id, part.outerHTML]));
let loading = null;
let timer;

function askAgainLater() {
  clearTimeout(timer);
  const delay = ASK_AGAIN_MS[heading().state];
  // A server that is restarting is simply asked again.
  if (delay) timer = setTimeout(() => (document.hidden ? askAgainLater() : refreshRows().catch(() => {})), delay);
}

async function showRows(query) {
  clearTimeout(timer);
  loading?.abort();
  const mine = (loading = new AbortController());
  try {
    const response = await request(`${address}?${query}`, { signal: mine.signal });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    document.getElementById("matrix").dataset.page = fresh.getElementById("matrix").dataset.page;
    for (const part of fresh.querySelectorAll("[data-swap]")) {
      const old = document.getElementById(part.id);
      // Replacing what has not changed, or a list that is open, would lose the reader's place.
      if (shown.get(part.id) === part.outerHTML || old === document.activeElement) continue;
      shown.set(part.id, part.outerHTML);
      old.replaceWith(part);
    }
  } finally {
    if (loading === mine) askAgainLater();
  }
}

async function loadDetail(id) {
  const response = await request(`${address}/cells/${id.split(".").map(Number).join("/")}`);
  const holder = document.createElement("template");
  holder.innerHTML = await response.text();
  return holder.content;
}

history.replaceState(null, "", address + location.search);
startMatrix({ showRows, loadDetail });
askAgainLater();
