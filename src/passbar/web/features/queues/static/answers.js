// Answering the criteria in an `.answers` form, by key or by mouse. The page decides what follows an answer.
import { bindKey } from "../keys.js";
import { send } from "./outbox.js";

const GROUP = "Labelling";
const form = () => document.querySelector(".answers");
const rowsOf = (answers) => [...answers.querySelectorAll("[data-required]")];
export const openRows = (answers) => rowsOf(answers).filter((row) => !row.dataset.answer);
const activeRow = () => form()?.querySelector(".active") ?? form()?.querySelector("[data-required]");

export function activate(row) {
  for (const other of row.parentElement.children) other.classList.toggle("active", other === row);
  row.scrollIntoView({ block: "nearest" });
}

export function display(row, answer) {
  row.dataset.answer = answer;
  for (const button of row.querySelectorAll("button")) button.ariaPressed = button.value === answer;
  const field = row.querySelector("input, textarea");
  if (field) field.value = answer;
}

export function change(answers, fields) {
  const { subject, person, queue, fromCell: cell } = answers.dataset;
  send({ subject, person, queue, cell, ...fields });
}

// An empty answer withdraws the label. Returns a function that takes the change back.
export function record(row, answer) {
  const before = row.dataset.answer;
  if (answer === before) return () => {};
  change(row.parentElement, { criterion: row.dataset.criterion, version: Number(row.dataset.version), answer: answer || null });
  display(row, answer);
  return () => record(row, before);
}

// Text is saved when its field is left, so it is never lost and never moves the page on unasked.
export function keepTyping(field = document.activeElement) {
  const row = field?.matches("input, textarea") && field.closest(".criterion");
  if (row && field.checkValidity()) record(row, field.value.trim());
}

// `answered(row, undo)` follows each answer. A key that is held down answers once.
export function startAnswering(answered, letters = {}) {
  const answer = (row, value) => answered(row, record(row, value));
  const press = (key) => (event) => {
    const button = !event.repeat && activeRow()?.querySelector(key);
    if (button) answer(activeRow(), button.value);
  };
  for (const digit of "0123456789") {
    bindKey(digit, { 1: "Pass, or the first choice", 2: "Fail, or the second choice" }[digit] ?? "", press(`[data-press="${digit}"]`), GROUP);
  }
  for (const [key, verdict] of Object.entries(letters)) bindKey(key, verdict === "pass" ? "Pass" : "Fail", press(`button.${verdict}`), GROUP);
  bindKey("n", "Write a note. Enter ends it", () => form()?.querySelector('[data-criterion="note"] textarea').focus(), GROUP);

  document.addEventListener("click", ({ target }) => {
    const button = target.closest(".criterion button");
    button?.blur();
    if (button) answer(button.closest(".criterion"), button.value);
  });
  document.addEventListener("focusout", ({ target }) => keepTyping(target));
  addEventListener("pagehide", () => keepTyping());
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const row = target.matches("input, textarea") && target.closest(".criterion");
    if (!row || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!target.reportValidity()) return;
    const undo = record(row, target.value.trim());
    target.blur();
    if ("required" in row.dataset && row.dataset.answer) answered(row, undo);
  }, true);

  document.getElementById("labeller")?.addEventListener("change", ({ target }) => {
    document.cookie = `passbar_labeller=${encodeURIComponent(target.value.trim())}; path=/; max-age=31536000; samesite=strict`;
    location.reload();
  });
}

export function step(by) {
  const rows = form() ? rowsOf(form()) : [];
  const row = rows[rows.indexOf(activeRow()) + by];
  if (row) activate(row);
}
