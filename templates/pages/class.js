// Sorts and filters the table of students. Without this script the page still shows everyone.
"use strict";
const body = document.querySelector("#students tbody");
const headings = [...document.querySelectorAll("#students thead th")];
const search = document.getElementById("search");
const menus = [...document.querySelectorAll(".filters select")];
const scroller = document.querySelector(".scroller");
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

function sort(heading, order) {
  const direction = order === "ascending" ? 1 : -1;
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  // A missing score is not a low one, so it goes last either way.
  const byNumber = (a, b) => (isNaN(a) || isNaN(b) ? direction * (isNaN(a) - isNaN(b)) : a - b);
  const [read, compare] = heading.classList.contains("figure") ? [parseFloat, byNumber] : [String, byText];
  const keyed = students.map(({ row }) => [read(row.cells[heading.cellIndex].textContent), row]);
  keyed.sort(([a], [b]) => direction * compare(a, b));
  body.replaceChildren(); // moving thousands of rows one by one out of a drawn table is far slower
  body.append(...keyed.map(([, row]) => row));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
}

// Sets each menu to the one of these tags that it offers, or else to "Any".
function chooseTags(tags) {
  for (const menu of menus) menu.value = [...menu.options].find(({ value }) => value && tags.includes(value))?.value ?? "";
}

function showOnly(tag) {
  search.value = "";
  chooseTags([tag]);
  filter();
  saveView();
  scroller.focus({ preventScroll: true });
  document.getElementById("students").scrollIntoView();
}

// The view is kept in the tab's history, which lasts through Back and reload even when the page is a file.
function saveView() {
  const sorted = headings.find((heading) => heading.hasAttribute("aria-sort"));
  const view = {
    search: search.value,
    tags: menus.map((menu) => menu.value),
    column: sorted?.textContent,
    order: sorted?.getAttribute("aria-sort"),
    scroll: [scroller.scrollLeft, scroller.scrollTop],
  };
  history.replaceState(view, "");
}

function restoreView(view) {
  search.value = view.search;
  chooseTags(view.tags);
  const sorted = headings.find((heading) => heading.textContent === view.column);
  if (sorted) sort(sorted, view.order);
  filter();
  scroller.scrollTo(...view.scroll);
}

for (const control of [search, ...menus]) {
  control.addEventListener("input", filter);
  control.addEventListener("input", saveView);
}
for (const heading of headings) {
  heading.addEventListener("click", () => {
    sort(heading, heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending");
    saveView();
  });
}
body.addEventListener("click", saveView); // for how far the table is scrolled when a report is opened
// A link within the page starts a new entry in the history. "hashchange" comes later, and a reload can overtake it.
addEventListener("popstate", saveView);
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => showOnly(button.dataset.show));
}
for (const control of document.querySelectorAll(".filters, [data-show]")) control.hidden = false;
if (history.state) restoreView(history.state);
else filter();
