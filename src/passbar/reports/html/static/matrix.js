// The matrix's filters, keys and detail. The address holds all the state, so every view can be shared or reloaded.
import { bindKey } from "./keys.js";
import { toast } from "./shell.js";

const TYPING_MS = 120;
const form = document.getElementById("filters");
const grid = document.getElementById("matrix");
const panel = document.getElementById("detail");
// Where rows and details come from: { showRows(query), loadDetail(id) }.
let source;
let selected = null;

export const currentQuery = () => new URLSearchParams(location.search);
const cellNamed = (id) => grid.querySelector(`[data-cell="${CSS.escape(id)}"]`);

function setQuery(changes, query = currentQuery()) {
  for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
}

function highlight(sought) {
  const ranges = [];
  const texts = document.createTreeWalker(grid.querySelector("tbody"), NodeFilter.SHOW_TEXT);
  while (sought && texts.nextNode()) {
    const node = texts.currentNode;
    const start = node.data.toLowerCase().indexOf(sought);
    if (start >= 0) ranges.push(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + sought.length }));
  }
  CSS.highlights?.set("sought", new Highlight(...ranges));
}

function decorate() {
  grid.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (selected) cellNamed(selected)?.setAttribute("aria-current", "true");
  highlight(form.elements.q.value.trim().toLowerCase());
}

export async function refreshRows() {
  const focused = document.activeElement.dataset.cell;
  await source.showRows(currentQuery());
  decorate();
  if (focused && document.activeElement === document.body) cellNamed(focused)?.focus({ preventScroll: true });
}

const complain = (error) => error.name === "AbortError" || toast(error.status ? error.message : "The server does not answer.", "fail");

async function showFromTop() {
  await refreshRows().catch(complain);
  grid.scrollTop = 0;
}

function applyFilters({ target }) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  const sameRows = target.name === "roomy";
  setQuery({ cell: currentQuery().get("cell"), page: sameRows && currentQuery().get("page") }, query);
  if (sameRows) refreshRows().catch(complain);
  else showFromTop();
}

function fillForm(query) {
  for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = query.getAll(box.name).includes(box.value);
  for (const name of ["q", "tag"]) form.elements[name].value = query.get(name) ?? "";
}

function clearFilters() {
  setQuery({ only: "", q: "", tag: "", page: "" });
  fillForm(currentQuery());
  showFromTop();
}

function turnPage(step) {
  setQuery({ page: Number(grid.dataset.page) + step > 1 && Number(grid.dataset.page) + step });
  return showFromTop();
}

async function openDetail(id) {
  selected = id;
  setQuery({ cell: id });
  decorate();
  try {
    const content = await source.loadDetail(id);
    if (currentQuery().get("cell") !== id) return;
    panel.replaceChildren(content);
    Object.assign(panel, { hidden: false, scrollTop: 0 });
    cellNamed(id)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    panel.dispatchEvent(new CustomEvent("cell-opened", { bubbles: true, detail: id }));
  } catch (error) {
    complain(error);
  }
}

function closeDetail() {
  setQuery({ cell: "" });
  panel.hidden = true;
  panel.replaceChildren();
  if (selected) cellNamed(selected)?.focus();
}

function select(cell) {
  if (!cell) return;
  selected = cell.dataset.cell;
  decorate();
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (currentQuery().has("cell")) openDetail(selected);
}

// Steps through the cells that match `selector`, and turns the page at either end.
async function move(step, selector, turning = true) {
  const from = selected && cellNamed(selected);
  const ahead = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const cells = () => (step > 0 || !from ? [...grid.querySelectorAll(selector)] : [...grid.querySelectorAll(selector)].reverse());
  const next = cells().find((cell) => !from || from.compareDocumentPosition(cell) & ahead);
  if (next || !turning || !form.querySelector(`[data-step="${step}"]:enabled`)) return select(next);
  await turnPage(step);
  select(cells()[0]);
}

const moveDown = (step) => move(step, selected ? `[data-cell$=".${CSS.escape(selected.split(".")[1] ?? "")}"]` : "[data-cell]");
const moveAcross = (step) => move(step, selected && cellNamed(selected) ? `[data-cell^="${selected.split(".")[0]}."]` : "[data-cell]", false);

export function startMatrix(given) {
  source = given;
  fillForm(currentQuery());
  let typing;
  form.addEventListener("input", (event) => {
    clearTimeout(typing);
    if (event.target.name === "q") typing = setTimeout(applyFilters, TYPING_MS, { target: event.target });
    else applyFilters(event);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    form.elements.q.blur();
  });
  grid.addEventListener("focusin", ({ target }) => (selected = target.dataset.cell ?? selected));
  document.addEventListener("click", (event) => {
    const { target } = event;
    const cell = target.closest(".matrix td")?.querySelector("[data-cell]");
    if (cell && !(event.metaKey || event.ctrlKey || event.shiftKey)) {
      event.preventDefault();
      openDetail(cell.dataset.cell);
    }
    if (target.closest("[data-close]")) closeDetail();
    if (target.closest("[data-clear]")) clearFilters();
    if (target.closest("#pager [data-step]")) turnPage(Number(target.closest("[data-step]").dataset.step));
  });

  const group = "Moving";
  bindKey(["j", "ArrowDown"], "Next case", () => moveDown(1), group);
  bindKey(["k", "ArrowUp"], "Previous case", () => moveDown(-1), group);
  bindKey(["l", "ArrowRight"], "Next column", () => moveAcross(1), group);
  bindKey(["h", "ArrowLeft"], "Previous column", () => moveAcross(-1), group);
  bindKey("J", "Next failure or error", () => move(1, ":is(.fail, .error) > [data-cell]"), group);
  bindKey("K", "Previous failure or error", () => move(-1, ":is(.fail, .error) > [data-cell]"), group);
  bindKey(["Enter", "o"], "Open the result", () => ((selected && cellNamed(selected)) || grid.querySelector("[data-cell]"))?.click(), group);
  bindKey("Escape", "Close the result", closeDetail, group);
  const scroll = (step) => (panel.hidden ? grid : panel).scrollBy(0, step * innerHeight * 0.6);
  bindKey("PageDown", "Scroll the result down", () => scroll(1), group);
  bindKey("PageUp", "Scroll the result up", () => scroll(-1), group);
  bindKey("x", "Clear the filters", clearFilters);

  decorate();
  if (currentQuery().has("cell")) openDetail(currentQuery().get("cell"));
}
