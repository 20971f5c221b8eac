// Changes on their way to the server. Each is written to the browser's storage before the page moves on, and leaves
// only when the server has stored it, so a reload, a closed tab or a server restart loses nothing. They are sent in
// order, and the server passes over any that it has seen.
import { element } from "../keys.js";
import { account, request } from "../shell.js";

// One key a change, so that two tabs never overwrite each other's.
// Each account has its own, so that what one person left unsent waits for them when another signs in.
const owner = account ? `/${account.name}` : "";
const WAITING = `passbar-label${owner}:`;
const REFUSED = `passbar-refused${owner}:`;
const BATCH = 100;
const RETRY_MS = { first: 250, longest: 3000 };
const TIMEOUT_MS = 10_000;

export const outbox = new EventTarget();
let sending = false;
let trouble = "";
let delay = RETRY_MS.first;
let timer;

const keysOf = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix)).sort();
const read = (keys) => keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
export const unsaved = () => read(keysOf(WAITING));

export function send(change) {
  // Later than everything that waits, even if the clock has been set back.
  const turn = Math.max(Date.now(), (parseInt(keysOf(WAITING).at(-1)?.slice(WAITING.length), 10) || 0) + 1);
  const id = `${turn}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  localStorage.setItem(WAITING + id, JSON.stringify({ ...change, id }));
  show();
  // After the next item is painted, and together with anything else that this key changed.
  if (!trouble) setTimeout(flush);
}

export async function flush() {
  const changes = read(keysOf(WAITING).slice(0, BATCH));
  if (sending || !changes.length) return;
  clearTimeout(timer);
  sending = true;
  try {
    const response = await request("/api/labels", { json: { changes }, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { refused, verdicts } = await response.json();
    for (const change of changes) {
      if (change.id in refused) localStorage.setItem(REFUSED + change.id, JSON.stringify({ ...change, reason: refused[change.id] }));
      localStorage.removeItem(WAITING + change.id);
    }
    [trouble, delay] = ["", RETRY_MS.first];
    outbox.dispatchEvent(new CustomEvent("saved", { detail: verdicts }));
    timer = setTimeout(flush);
  } catch (error) {
    trouble = error.status ? error.message : "The server does not answer.";
    timer = setTimeout(flush, delay);
    delay = Math.min(delay * 2, RETRY_MS.longest);
  } finally {
    sending = false;
    show();
  }
}

const banner = Object.assign(element("div"), { id: "unsaved", className: "notice warn", role: "alert", hidden: true });
document.body.append(banner);

function show() {
  const count = keysOf(WAITING).length;
  const lines = count && trouble ? [element("p", `${count} not saved yet. ${trouble} They are safe in this browser, and it keeps trying.`)] : [];
  for (const { id, criterion, answer, reason } of read(keysOf(REFUSED))) {
    const dismiss = Object.assign(element("button", "Dismiss"), { className: "button" });
    dismiss.onclick = () => (localStorage.removeItem(REFUSED + id), show());
    lines.push(element("p", `Not saved, ${criterion}: ${answer}. Refused because ${reason} `, dismiss));
  }
  banner.replaceChildren(...lines);
  banner.hidden = !lines.length;
  const status = document.getElementById("saving");
  if (status) Object.assign(status, { textContent: count ? `${count} unsaved` : "Saved" }).dataset.count = count;
}

addEventListener("online", flush);
addEventListener("storage", show);
show();
export const started = flush();
