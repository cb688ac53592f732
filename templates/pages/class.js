// Sorts and filters the table of students. Without this script the page still shows everyone.
"use strict";
const body = document.querySelector("#students tbody");
const headings = [...document.querySelectorAll("#students thead th")];
const search = document.getElementById("search");
const menus = [...document.querySelectorAll(".filters select")];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const students = [...body.rows].map((row) => ({
  row,
  name: plain(row.cells[0].textContent),
  tags: row.dataset.tags.split(" "),
}));

function filter() {
  const words = plain(search.value).split(/\s+/);
  const wanted = menus.map((menu) => menu.value).filter(Boolean);
  let shown = 0;
  for (const { row, name, tags } of students) {
    row.hidden = !(words.every((word) => name.includes(word)) && wanted.every((tag) => tags.includes(tag)));
    shown += !row.hidden;
  }
  document.getElementById("shown").value = `${shown} of ${students.length} shown`;
}

function sort(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  // A missing score is not a low one, so it goes last either way.
  const byNumber = (a, b) => (isNaN(a) || isNaN(b) ? direction * (isNaN(a) - isNaN(b)) : a - b);
  const [read, compare] = heading.classList.contains("figure") ? [parseFloat, byNumber] : [String, byText];
  const keyed = students.map(({ row }) => [read(row.cells[heading.cellIndex].textContent), row]);
  keyed.sort(([a], [b]) => direction * compare(a, b));
  body.replaceChildren(); // moving thousands of rows one by one out of a drawn table is far slower
  body.append(...keyed.map(([, row]) => row));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

function showOnly(tag) {
  search.value = "";
  for (const menu of menus) menu.value = [...menu.options].some((option) => option.value === tag) ? tag : "";
  filter();
  document.querySelector(".scroller").focus({ preventScroll: true });
  document.getElementById("students").scrollIntoView();
}

for (const control of [search, ...menus]) control.addEventListener("input", filter);
for (const heading of headings) heading.addEventListener("click", () => sort(heading));
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => showOnly(button.dataset.show));
}
for (const control of document.querySelectorAll(".filters, [data-show]")) control.hidden = false;
filter();
