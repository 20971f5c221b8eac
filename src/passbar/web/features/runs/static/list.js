// Ticking two runs to compare them.
import { bindKey } from "../keys.js";

const form = document.getElementById("runs");

function offerComparison() {
  const button = document.getElementById("compare");
  button.disabled = form.querySelectorAll(":checked").length !== 2;
  button.classList.toggle("primary", !button.disabled);
}

if (form) {
  form.addEventListener("change", offerComparison);
  addEventListener("pageshow", offerComparison);
  bindKey("x", "Tick a run to compare", () => document.activeElement.closest("tr")?.querySelector("input").click());
}
