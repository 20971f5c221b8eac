// The offline report's rows and details, which are all in the file.
import { refreshRows, startMatrix } from "./matrix.js";

// The bits of a row's data-facets, as in facets.py.
const FACETS = { failures: 1, errors: 2, mandatory: 4, differ: 8 };
const table = document.getElementById("matrix");
const allRows = [...table.querySelectorAll("tbody tr"), ...document.getElementById("later-rows").content.children];
const searchable = new Map();

const detailOf = (id) => document.getElementById(`cell-${id}`)?.content;
const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();

function textOf(row) {
  if (!searchable.has(row)) {
    const whole = [...row.querySelectorAll("[data-cell]")].flatMap(({ dataset }) => [...detailOf(dataset.cell).querySelectorAll("[data-searched]")]);
    const parts = [...row.querySelectorAll(".title, .reason"), ...whole];
    searchable.set(row, plain(parts.map((part) => part.textContent).join("\0")));
  }
  return searchable.get(row);
}

function showRows(query) {
  const wanted = query.getAll("only").reduce((bits, name) => bits | FACETS[name], 0);
  const [tag, sought] = [query.get("tag"), plain(query.get("q") ?? "")];
  const wrong = wanted & (FACETS.failures | FACETS.errors);
  const meets = (facets) => ((facets | (facets & wrong ? wrong : 0)) & wanted) === wanted;
  const rows = allRows.filter(
    (row) => meets(row.dataset.facets) && (!tag || JSON.parse(row.dataset.tags).includes(tag)) && (!sought || textOf(row).includes(sought)),
  );
  const size = Number(table.dataset.pageSize);
  const pages = Math.max(Math.ceil(rows.length / size), 1);
  const page = (table.dataset.page = Math.min(Math.max(parseInt(query.get("page")) || 1, 1), pages));
  table.querySelector("tbody").replaceChildren(...rows.slice((page - 1) * size, page * size));
  document.getElementById("no-rows").hidden = rows.length > 0;

  const [words, ...buttons] = document.getElementById("pager").children;
  const range = pages > 1 ? `${(page - 1) * size + 1}–${Math.min(page * size, rows.length)} of ` : "";
  words.textContent = `${range}${rows.length.toLocaleString("en")} row${rows.length === 1 ? "" : "s"}`;
  buttons.forEach((button, later) => Object.assign(button, { hidden: pages === 1, disabled: page === (later ? pages : 1) }));
}

function loadDetail(id) {
  if (!detailOf(id)) throw Object.assign(new Error("This file has no such result."), { status: 404 });
  return detailOf(id).cloneNode(true);
}

startMatrix({ showRows, loadDetail });
refreshRows();
