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

const authors = [...document.querySelectorAll("#authors tr[data-low]")];

function compareWith(chosen) {
  const low = Number(chosen?.dataset.low ?? 0);
  const high = Number(chosen?.dataset.high ?? 0);
  for (const row of authors) {
    const band = row.querySelector(".band");
    band.setAttribute("x", `${low}%`);
    band.setAttribute("width", `${high - low}%`);
    row.classList.toggle("apart", !!chosen && (row.dataset.low > high || row.dataset.high < low));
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
