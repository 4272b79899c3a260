"use strict";

/**
 * Sorts the table by one column, the other way round at every second click.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
  const body = document.getElementsByTagName("tbody")[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  document.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  /** @param {HTMLTableRowElement} row */
  const text = (row) => row.cells[heading.cellIndex].textContent || "";
  /** @param {HTMLTableRowElement} row */
  const number = (row) => parseFloat(text(row).replace(/,/g, "")) || 0;
  const isText = heading.classList.contains("text");
  const rows = Array.from(body.rows);
  rows.sort((a, b) => sign * (isText ? text(a).localeCompare(text(b), "en", { numeric: true }) : number(a) - number(b)));
  body.append(...rows);
}

document.querySelectorAll("th").forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
