// The labelling page. The next items are already here, parsed, so a key never waits for the server.
import { bindKey, element } from "../keys.js";
import { request } from "../shell.js";
import { markPlaceholders } from "../traces/placeholders.js";
import { activate, change, keepTyping, openRows, record, startAnswering, step } from "./answers.js";
import { outbox, started, unsaved } from "./outbox.js";

// Enough to outrun the fastest hand, and few enough to leave work for others in a short queue.
const AHEAD = 5;
const RENEW_MS = 30_000;
const RETRY_MS = 1500;
const TIMEOUT_MS = 10_000;
const UNDO_STEPS = 200;
const byId = (id) => document.getElementById(id);
const { name, person } = byId("queue").dataset;
const address = `/api/queues/${encodeURIComponent(name)}/next`;

// The item on screen comes first.
let items = [];
const steps = [];
// The server's counts leave out the subjects in `own`, whose state this page knows better.
let counts = null;
let own = new Set();
const finished = new Set();
const skipped = new Set();
let [fetching, again, fault, timer] = [false, false, "", 0];

function parse(html) {
  const holder = Object.assign(element("template"), { innerHTML: html });
  const [reading, form] = document.importNode(holder.content, true).children;
  markPlaceholders(reading);
  return { subject: form.dataset.subject, reading, form };
}

async function fetchAhead(options = {}) {
  if (fetching) return void (again = options);
  clearTimeout(timer);
  fetching = true;
  const waiting = unsaved().filter((one) => one.queue === name && one.person === person);
  const has = [...new Set([...items, ...waiting].map(({ subject }) => subject))];
  try {
    const json = { person, has, count: Math.max(0, AHEAD + 1 - items.length), ...options };
    counts = await (await request(address, { json, signal: AbortSignal.timeout(TIMEOUT_MS) })).json();
    own = new Set([...has, ...counts.subjects]);
    for (const item of counts.items.map(parse)) {
      if (items.some(({ subject }) => subject === item.subject)) continue;
      finished.delete(item.subject);
      skipped.delete(item.subject);
      items.push(item);
    }
    fault = "";
  } catch (error) {
    fault = error.status ? error.message : "The server does not answer. This page goes on when it is back.";
  }
  fetching = false;
  timer = setTimeout(() => document.hidden || fetchAhead(), fault || !items.length ? RETRY_MS : RENEW_MS);
  draw();
  const next = again;
  again = false;
  if (next) fetchAhead(next);
}

function draw() {
  const [item] = items;
  if (byId("form").firstChild !== (item?.form ?? null)) {
    byId("reading").replaceChildren(...(item ? [item.reading] : []));
    byId("form").replaceChildren(...(item ? [item.form] : []));
    scrollTo(0, 0);
    if (item) focusOn(openRows(item.form)[0]);
  }
  byId("undo").disabled = !steps.length;
  byId("skip").hidden = byId("reading").hidden = !item;
  byId("pass-rest").hidden = !item || item.form.querySelectorAll(".pass-fail").length < 2;
  const known = counts ?? { done: 0, left: 0, skipped: 0, with_others: 0 };
  const done = known.done + finished.intersection(own).size;
  const passedOver = known.skipped + skipped.intersection(own).size;
  const total = done + passedOver + items.length + known.left;
  Object.assign(byId("progress"), { max: total || 1, value: done });
  byId("tally").textContent = `${done} of ${total}${passedOver ? `, ${passedOver} skipped` : ""}`;

  byId("finished").hidden = Boolean(item) || (known.left > 0 && !fault);
  byId("finished").querySelector("h2").textContent = fault ? "No next item" : "Nothing more for you here";
  byId("finished").querySelector(".row").hidden = Boolean(fault);
  const others = known.with_others ? ` Other people have the last ${known.with_others} open.` : "";
  byId("remaining").textContent = fault || `You labelled ${done}.${others}`;
  byId("revisit").hidden = !passedOver;
}

function focusOn(row) {
  if (!row) return;
  activate(row);
  row.querySelector("input, textarea")?.focus();
}

function remember(item, row, undo) {
  steps.push({ item, row, undo });
  if (steps.length > UNDO_STEPS) steps.shift();
}

function chip(text, tone) {
  return Object.assign(element("span", text), { className: `chip ${["pass", "fail", "error"].includes(tone) ? tone : ""}` });
}

function moveOn(state) {
  keepTyping();
  const item = items.shift();
  state.add(item.subject);
  own.add(item.subject);
  const rows = [...item.form.querySelectorAll("[data-required]:not(.note)")];
  const said = ({ criterion, answer }) => chip(rows.length > 1 ? `${criterion}: ${answer}` : answer, answer);
  const chips = state === skipped ? [chip("skipped")] : rows.map((row) => said(row.dataset));
  const line = Object.assign(element("div", element("h3", "Last item"), ...chips), { className: "row wrap" });
  Object.assign(byId("previous"), { hidden: false }).replaceChildren(line);
  byId("previous").dataset.subject = item.subject;
  draw();
  setTimeout(fetchAhead);
}

function answered(row, undo) {
  const [item] = items;
  remember(item, row, undo);
  const open = openRows(item.form);
  if (!open.length) return moveOn(finished);
  focusOn(open.find((other) => row.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) ?? open[0]);
  draw();
}

function passTheRest() {
  const rows = items[0] ? openRows(items[0].form).filter((row) => row.matches(".pass-fail")) : [];
  const undos = rows.map((row) => record(row, "pass"));
  if (rows.length) answered(rows[0], () => undos.forEach((undo) => undo()));
}

function skip() {
  const [item] = items;
  if (!item) return;
  change(item.form, { criterion: "", answer: "skip" });
  remember(item, openRows(item.form)[0], () => change(item.form, { criterion: "", answer: null }));
  moveOn(skipped);
}

function undoLast() {
  if (!steps.length) return;
  const { item, row, undo } = steps.pop();
  const typed = row?.querySelector("textarea")?.value;
  undo();
  finished.delete(item.subject);
  skipped.delete(item.subject);
  items = [item, ...items.filter(({ subject }) => subject !== item.subject)];
  byId("previous").hidden = true;
  draw();
  // Someone who takes a note back wants to change it, not to write it again.
  if (typed) row.querySelector("textarea").value = typed;
  focusOn(row);
  fetchAhead();
}

outbox.addEventListener("saved", ({ detail: verdicts }) => {
  const previous = byId("previous");
  const lines = (verdicts[previous.dataset.subject] ?? []).map(({ name: judge, outcome, reason }) =>
    Object.assign(element("p", `The judge ${judge} said `, chip(outcome, outcome), ` ${reason}`), { className: "verdict muted text" }));
  if (lines.length) previous.replaceChildren(previous.firstChild, ...lines);
  if (!items.length) fetchAhead();
});

const once = (action) => (event) => event.repeat || action();
startAnswering(answered, { p: "pass", f: "fail" });
bindKey("a", "Pass the remaining criteria", once(passTheRest), "Labelling");
bindKey("s", "Skip", once(skip), "Labelling");
bindKey("u", "Undo", once(undoLast), "Labelling");
bindKey("j", "Next criterion", () => step(1), "Labelling");
bindKey("k", "Previous criterion", () => step(-1), "Labelling");
const buttons = { undo: undoLast, skip, "pass-rest": passTheRest, revisit: () => fetchAhead({ with_skipped: true }) };
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", () => (byId(id).blur(), action()));

document.addEventListener("visibilitychange", () => document.hidden || fetchAhead());
// Leaving hands the items back at once, rather than when their holds run out.
addEventListener("pagehide", () => {
  const has = unsaved().map(({ subject }) => subject);
  request(address, { json: { person, has, count: 0 }, keepalive: true }).catch(() => {});
});
await started;
fetchAhead();
