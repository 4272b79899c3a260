// A Battleship bot for seatrial. It reads lines, and answers `hello`, `place` and `shoot`.

/** @typedef {{ x: number, y: number }} Cell column and row, from 0 */

const rules = { columns: 0, rows: 0, touching: "", fleet: [0] };
let parity = 1; // the chance to hunt on the checkerboard; sweep it with mine:parity=0/0.5/1
let state = 0;
/** @type {Cell[]} */
let unshot = [];
/** @type {Cell[]} */
let hits = [];

/** Math.random takes no seed, and the same seed must give the same game. */
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

/** @type {(bound: number) => number} */
const below = (bound) => Math.floor(random() * bound);
/** @type {(cell: Cell) => string} */
const nameOf = (cell) => String.fromCharCode(65 + cell.x) + (cell.y + 1);
/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Puts the ships down at random, and starts again when one finds no room. */
function place() {
  const nearest = rules.touching === "allowed" ? 1 : rules.touching === "corners" ? 1.4 : 2;
  /** @type {Cell[]} */
  const taken = [];
  const berths = [];
  for (let tries = 1; berths.length < rules.fleet.length; tries++) {
    if (tries % 1000 === 0) taken.length = berths.length = 0;
    /** @type {number} */
    const length = rules.fleet[berths.length];
    const [x, y, down] = [below(rules.columns), below(rules.rows), below(2)];
    /** @type {Cell[]} */
    const ship = Array.from({ length }, (_, i) => (down ? { x, y: y + i } : { x: x + i, y }));
    if (ship.every((a) => a.x < rules.columns && a.y < rules.rows && taken.every((b) => distance(a, b) >= nearest))) {
      taken.push(...ship);
      berths.push(nameOf(ship[0]) + (down ? "v" : "h") + length);
    }
  }
  return berths.join(" ");
}

/** Fires beside a hit if it can, and hunts otherwise. Your ideas go here. */
function shoot() {
  let choices = unshot.filter((cell) => hits.some((hit) => Math.abs(cell.x - hit.x) + Math.abs(cell.y - hit.y) === 1));
  if (!choices.length && random() < parity) choices = unshot.filter((cell) => (cell.x + cell.y) % 2 === 0);
  if (!choices.length) choices = unshot;
  const chosen = choices[below(choices.length)];
  unshot = unshot.filter((cell) => cell !== chosen);
  return nameOf(chosen);
}

/** @param {string} line */
function hear(line) {
  const [word, ...rest] = line.split(" ");
  if (word === "rules") {
    Object.assign(rules, { columns: +rest[0], rows: +rest[1], touching: rest[2], fleet: rest.slice(4).map(Number) });
  } else if (word === "set" && rest[0] === "parity") {
    parity = Number(rest[1]);
  } else if (word === "hello") {
    console.log("ready");
  } else if (word === "game") {
    state = Number(rest[0]);
    unshot = Array.from({ length: rules.columns * rules.rows }, (_, i) => ({ x: i % rules.columns, y: Math.floor(i / rules.columns) }));
    hits = [];
  } else if (word === "place") {
    console.log(place());
  } else if (word === "shoot") {
    console.log(shoot());
  } else if (word === "hit" || word === "sunk") {
    hits.push({ x: rest[0].charCodeAt(0) - 65, y: Number(rest[0].slice(1)) - 1 });
  } else if (word === "quit") {
    process.exit(0);
  }
}

import("node:readline").then(({ createInterface }) => createInterface({ input: process.stdin }).on("line", hear));
