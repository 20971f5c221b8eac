// Forms that post JSON. A refusal shows in the form, with everything still as it was typed.
// `data-post` is on the form or on the button pressed, and a field named "x[]" is a list.
import { element } from "../keys.js";
import { request, toast } from "../shell.js";
import "./outbox.js";

const MESSAGE = "passbar-message";

async function post(place, url, options) {
  document.querySelector(".refusal")?.remove();
  try {
    const { location: next, message } = await (await request(url, options)).json();
    if (message) sessionStorage.setItem(MESSAGE, message);
    next ? location.assign(next) : location.reload();
  } catch (error) {
    const words = error.status ? error.message.replace(/^./, (first) => first.toUpperCase()) : "The server does not answer.";
    place(Object.assign(element("p", words), { className: "refusal notice fail text", role: "alert" }));
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const url = submitter?.dataset.post ?? form.dataset.post;
  if (!url) return;
  event.preventDefault();
  const json = {};
  for (const [name, value] of new FormData(form, submitter)) {
    if (name.endsWith("[]")) (json[name.slice(0, -2)] ??= []).push(value);
    else if (value !== "") json[name] = value;
  }
  post((refusal) => form.append(refusal), url, { json });
});

document.addEventListener("change", async ({ target }) => {
  const file = target.dataset.upload && target.files[0];
  if (!file) return;
  const kind = file.name.split(".").at(-1).toLowerCase();
  await post((refusal) => target.closest("header").after(refusal), `${target.dataset.upload}?kind=${kind}`, { method: "POST", body: file });
  target.value = "";
});

if (sessionStorage.getItem(MESSAGE)) toast(sessionStorage.getItem(MESSAGE));
sessionStorage.removeItem(MESSAGE);
document.querySelector("input[autofocus]")?.select();
