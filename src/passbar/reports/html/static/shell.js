// What every page does: the theme, the key help, messages, requests, and moving through a list.
import { bindKey, element, showKeys } from "./keys.js";

const TOAST_MS = 4000;

// Who is signed in, as `name` and `csrf`. Undefined on a server with no users.
export const account = document.getElementById("account")?.dataset;

export function toast(message, tone = "") {
  const note = element("div", message);
  note.className = `toast ${tone}`;
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

// Like fetch, but `json` is sent as the body, and a refusal throws with the server's message and `status`.
export async function request(url, { json, ...options } = {}) {
  const sending = json === undefined ? {} : { method: "POST", body: JSON.stringify(json) };
  const headers = { ...(sending.body && { "content-type": "application/json" }), ...(account && { "x-csrf-token": account.csrf }) };
  const response = await fetch(url, { ...sending, ...options, headers: { ...headers, ...options.headers } });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? response.statusText), { status: response.status });
}

document.getElementById("show-keys").addEventListener("click", showKeys);
document.getElementById("switch-theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("passbar-theme", root.dataset.theme);
});

document.addEventListener("change", ({ target }) => target.form?.matches("[data-submit-on-change]") && target.form.requestSubmit());

// A click anywhere in a row follows its link, unless it selects text or hits another control.
document.addEventListener("click", ({ target }) => {
  if (target.matches("dialog#key-help")) target.close();
  if (!target.closest("a, button, input, label, select, summary") && getSelection().isCollapsed) {
    target.closest("tr")?.querySelector("a[data-item]")?.click();
  }
});

function stepThroughItems(step) {
  const items = [...document.querySelectorAll("[data-item]")];
  const at = items.indexOf(document.activeElement);
  items[at < 0 ? 0 : at + step]?.focus();
}

if (document.querySelector("[data-item]")) {
  bindKey("j", "Next item", () => stepThroughItems(1));
  bindKey("k", "Previous item", () => stepThroughItems(-1));
}
