"use strict";

/** A number in a label. A hyphen is its sign only where a value starts. */
const NUMBER = /((?:(?<==)-)?\d+(?:\.\d+)?)/;

/**
 * Compares two labels piece by piece, and their numbers by value. `localeCompare` would put 0.9 before 0.25.
 * @param {string} a
 * @param {string} b
 */
function compareText(a, b) {
  const [own, other] = [a.split(NUMBER), b.split(NUMBER)];
  for (let index = 0; index < Math.min(own.length, other.length); index++) {
    const isNumber = index % 2 === 1;
    const order = isNumber ? Number(own[index]) - Number(other[index]) : own[index].localeCompare(other[index], "en");
    if (order !== 0) {
      return order;
    }
  }
  return own.length - other.length;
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

const table = /** @type {HTMLTableElement} */ (document.querySelector(".sortable table"));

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
