// Labelling outside a queue: the form in a cell's detail, or beside one trace.
import { bindKey } from "../keys.js";
import { activate, display, startAnswering, step } from "./answers.js";
import { outbox, unsaved } from "./outbox.js";

const undos = [];
let shown = null;

// A form comes from the server, which does not yet know what waits in the outbox.
function catchUp() {
  const form = document.querySelector(".answers");
  if (!form || form === shown) return;
  shown = form;
  undos.length = 0;
  form.querySelector("[data-required]").classList.add("active");
  for (const { subject, person, criterion, answer } of unsaved()) {
    const row = [...form.children].find(({ dataset }) => dataset.criterion === criterion);
    if (row && subject === form.dataset.subject && person === form.dataset.person) display(row, answer ?? "");
  }
}

startAnswering((row, undo) => {
  undos.push([row, undo]);
  activate(row);
  step(1);
}, { p: "pass" });

bindKey("u", "Undo the label", () => {
  const [row, undo] = undos.pop() ?? [];
  if (row?.isConnected) undo(), activate(row);
}, "Labelling");

new MutationObserver(catchUp).observe(document.body, { childList: true, subtree: true });
catchUp();
if (document.getElementById("matrix")) {
  const { refreshRows } = await import("../matrix.js");
  outbox.addEventListener("saved", () => refreshRows().catch(() => {}));
}
