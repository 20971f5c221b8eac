// Relabelling in place. The figures are fetched again, and the list stays still so that a slip can be undone.
import { bindKey } from "../keys.js";
import { request, toast } from "../shell.js";

const list = document.getElementById("items");
// One at a time, so that the last answer given is the one that is kept.
let saving = Promise.resolve();

async function refresh() {
  const fresh = new DOMParser().parseFromString(await (await request(location.href)).text(), "text/html");
  for (const part of document.querySelectorAll("[data-swap]")) part.replaceWith(fresh.getElementById(part.id));
}

async function save(item, answer) {
  const { fingerprint, validation } = list.dataset;
  try {
    const json = { validation, position: Number(item.dataset.position), answer };
    const { disputed } = await (await request(`/api/judges/${fingerprint}/labels`, { json })).json();
    for (const button of item.querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === answer);
    item.querySelector("[data-by]").textContent = disputed ? "Saved. People are now split, so it is left out." : "Saved.";
    await refresh();
  } catch (error) {
    toast(error.message, "fail");
  }
}

function relabel(item, answer) {
  if (item?.querySelector("button")) saving = saving.then(() => save(item, answer));
}

if (list?.querySelector("button")) {
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) relabel(button.closest(".item"), button.value);
  });
  bindKey("p", "Label it pass", () => relabel(document.activeElement.closest(".item"), "pass"));
  bindKey("f", "Label it fail", () => relabel(document.activeElement.closest(".item"), "fail"));
}
