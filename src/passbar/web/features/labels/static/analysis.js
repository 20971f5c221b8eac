// Grouping notes by key: select some, or just stand on one, and press a failure mode's number.
import { bindKey } from "../keys.js";
import { request, toast } from "../shell.js";

const PLACE = "passbar-note-place";
const notes = [...document.querySelectorAll(".noted input")];

if (notes.length) {
  bindKey("x", "Select the note", () => notes.includes(document.activeElement) && document.activeElement.click());
  // Grouping reloads the page. The next note is then where the grouped one was.
  if (sessionStorage.getItem(PLACE)) (notes[sessionStorage.getItem(PLACE)] ?? notes.at(-1)).focus();
  document.getElementById("grouping").addEventListener("focusin", ({ relatedTarget }) => {
    if (notes.includes(relatedTarget) && !notes.some((note) => note.checked)) relatedTarget.checked = true;
  });
}
sessionStorage.removeItem(PLACE);

document.addEventListener("click", async ({ target }) => {
  const name = target.closest("[data-into]")?.dataset.into;
  if (!name) return;
  const selected = notes.filter((note) => note.checked);
  const chosen = selected.length ? selected : notes.filter((note) => note === document.activeElement);
  if (!chosen.length) return toast("Select some notes first.");
  try {
    await request("/api/failure-modes", { json: { name, subjects: chosen.map((note) => note.value) } });
    sessionStorage.setItem(PLACE, notes.indexOf(chosen[0]));
    location.reload();
  } catch (error) {
    toast(error.message, "fail");
  }
});
