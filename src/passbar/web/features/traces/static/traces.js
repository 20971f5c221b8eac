// The pages of traces: charts that load after the list, the switch to spans, and deleting.
import { bindKey } from "/static/keys.js";
import { request, toast } from "/static/shell.js";
import { markPlaceholders } from "./placeholders.js";

markPlaceholders(document);

const charts = document.querySelector("[data-fetch]");
if (charts) {
  request(charts.dataset.fetch)
    .then(async (response) => (charts.innerHTML = await response.text()))
    .catch((error) => (charts.textContent = `The charts could not be drawn: ${error.message}`));
}

const filters = document.querySelector(".trace-filters");
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
// The fields behind "More filters" wait for Apply, so that several can be filled in.
filters?.querySelector(".more").addEventListener("change", (event) => event.stopPropagation());

const views = [...document.querySelectorAll("[data-view]")];
function show(name) {
  for (const button of views) {
    button.ariaPressed = button.dataset.view === name;
    document.getElementById(button.dataset.view).hidden = button.dataset.view !== name;
  }
}
for (const button of views) button.addEventListener("click", () => show(button.dataset.view));
if (views.length) bindKey("w", "Switch between conversation and spans", () => show(document.getElementById("spans").hidden ? "spans" : "conversation"));

async function offerToErase(dataset, warning) {
  if (!("mayErase" in dataset)) return alert(warning);
  if (!confirm(`${warning}\n\nErase it now? Those versions are deleted, and their datasets keep their other cases.`)) return;
  const { runs } = await (await request(`${dataset.delete}/copies`, { method: "DELETE" })).json();
  if (runs.length) alert(`Erased, but runs used those cases. To erase them: passbar delete ${runs.join(" ")}`);
}

document.querySelector("[data-delete]")?.addEventListener("click", async ({ currentTarget: { dataset } }) => {
  if (!confirm("Delete this trace, with its feedback, scores and labels? This cannot be undone.")) return;
  try {
    const { warning } = await (await request(dataset.delete, { method: "DELETE" })).json();
    if (warning) await offerToErase(dataset, `Deleted, but ${warning}`);
    location.assign(dataset.then);
  } catch (error) {
    toast(error.message, "fail");
  }
});
