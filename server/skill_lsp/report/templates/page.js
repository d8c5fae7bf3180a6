"use strict";

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

// Rows without a value stay at the bottom, in either direction.
function sortBy(heading) {
  const table = heading.closest("table");
  const isNumber = heading.classList.contains("number");
  const current = heading.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : isNumber;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const value = (row) => {
    const cell = row.cells[heading.cellIndex];
    return cell ? (cell.dataset.value ?? cell.textContent) : "";
  };
  const compare = isNumber ? (a, b) => a - b : byName;
  const rows = [...table.tBodies[0].rows].map((row) => [value(row), row]);
  rows.sort(([a], [b]) => !a - !b || (descending ? compare(b, a) : compare(a, b)));
  table.tBodies[0].append(...rows.map(([, row]) => row));
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

const authors = [...document.querySelectorAll("#authors tr[data-rating]")];

// Shades, in each row, the ratings at which it could not be told apart from the chosen row.
function compareWith(chosen) {
  const { start, end } = document.getElementById("authors").dataset;
  const percent = (rating) => Math.min(100, Math.max(0, (100 * (rating - start)) / (end - start)));
  const centre = Number(chosen?.dataset.rating ?? 0);
  for (const row of authors) {
    const reach = chosen ? Math.sqrt(chosen.dataset.reach ** 2 + row.dataset.reach ** 2) : 0;
    const band = row.querySelector(".band");
    band.setAttribute("x", `${percent(centre - reach)}%`);
    band.setAttribute("width", `${percent(centre + reach) - percent(centre - reach)}%`);
    row.classList.toggle("apart", !!chosen && Math.abs(row.dataset.rating - centre) > reach);
  }
}

for (const row of authors) {
  for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => compareWith(row));
  for (const event of ["pointerleave", "focusout"]) row.addEventListener(event, () => compareWith(null));
}

// On paper nothing can be unfolded, and the reasons for skipping belong there.
addEventListener("beforeprint", () => {
  for (const list of document.querySelectorAll(".skipped")) list.open = true;
});
