// The account forms post JSON. A refusal shows in the form, with everything still as it was typed.
import { element } from "../keys.js";
import { request, toast } from "../shell.js";

const MESSAGE = "passbar-message";

function showToken(token) {
  const dialog = document.getElementById("new-token");
  const box = Object.assign(dialog.querySelector("input"), { value: token });
  dialog.addEventListener("close", () => location.reload());
  dialog.showModal();
  box.select();
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const fields = new FormData(form);
  document.querySelector(".refusal")?.remove();
  submitter.disabled = true;
  try {
    const json = { ...Object.fromEntries(fields), projects: fields.getAll("projects") };
    const { location: next, message, token } = await (await request(form.action, { json })).json();
    if (token) return showToken(token);
    if (message) sessionStorage.setItem(MESSAGE, message);
    next ? location.assign(next) : location.reload();
  } catch (error) {
    const words = error.status ? error.message : "The server does not answer.";
    if (form.matches(".card")) form.append(Object.assign(element("p", words), { className: "refusal notice fail", role: "alert" }));
    else toast(words, "fail");
  } finally {
    submitter.disabled = false;
  }
});

if (sessionStorage.getItem(MESSAGE)) toast(sessionStorage.getItem(MESSAGE));
sessionStorage.removeItem(MESSAGE);
