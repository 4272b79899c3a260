"use strict";

/**
 * @param {string} a
 * @param {string} b
 */
function compareText(a, b) {
  return a.localeCompare(b, "en", { numeric: true });
}

/**
 * Compares the numbers that two cells start with, such as 1,200 or 50.9%. An empty cell counts as 0.
 * @param {string} a
 * @param {string} b
 */
function compareNumbers(a, b) {
  /** @param {string} text */
  const number = (text) => parseFloat(text.replaceAll(",", "")) || 0;
  return number(a) - number(b);
}

const table = /** @type {HTMLTableElement} */ (document.querySelector("table.sortable"));

/**
 * Sorts the table by the column of `heading`: ascending, or descending if it is ascending already.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
  const isDescending = heading.getAttribute("aria-sort") === "ascending";
  for (const other of table.querySelectorAll("th")) {
    other.removeAttribute("aria-sort");
  }
  heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");

  const compare = heading.classList.contains("text") ? compareText : compareNumbers;
  const sign = isDescending ? -1 : 1;
  /** @param {HTMLTableRowElement} row */
  const cellText = (row) => row.cells[heading.cellIndex].textContent || "";

  const body = table.tBodies[0];
  const rows = Array.from(body.rows);
  rows.sort((a, b) => sign * compare(cellText(a), cellText(b)));
  body.append(...rows);
}

for (const heading of table.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
