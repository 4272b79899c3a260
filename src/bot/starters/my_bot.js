// A Battleship bot for seatrial. Your ideas go into `Bot`, and `handleLine` speaks the protocol for it.

/** @typedef {{ x: number, y: number }} Cell column and row, from 0 */

const rules = { columns: 0, rows: 0, touching: "", fleet: [0], turns: "alternate", hits: "plain", salvo: "1" };
let parity = 1; // the chance to hunt on the checkerboard; sweep it with mine:parity=0/0.5/1

/** @type {(cell: Cell) => string} */
const nameOf = (cell) => String.fromCharCode(65 + cell.x) + (cell.y + 1);
/** @type {(name: string) => Cell} */
const readCell = (name) => ({ x: name.charCodeAt(0) - 65, y: Number(name.slice(1)) - 1 });
/** @type {(a: Cell, b: Cell) => number} */
const steps = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
/** @type {(cell: Cell) => boolean} */
const isOnBoard = (cell) => cell.x < rules.columns && cell.y < rules.rows;

/**
 * Whether the rules forbid two different ships on these cells.
 * @type {(a: Cell, b: Cell) => boolean}
 */
function tooClose(a, b) {
  if (rules.touching === "never") return Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1;
  if (rules.touching === "corners") return steps(a, b) <= 1;
  return steps(a, b) === 0;
}

/** Plays one solo game, or the games of one match. Many bots play at once, so keep all that changes in `this`. */
class Bot {
  randomState = 0;
  /** @type {Cell[]} */
  unshot = [];
  /** @type {Cell[]} */
  hits = [];

  /** @param {number} seed */
  newGame(seed) {
    this.randomState = seed;
    this.hits = [];
    this.unshot = [];
    for (let y = 0; y < rules.rows; y++) {
      for (let x = 0; x < rules.columns; x++) this.unshot.push({ x, y });
    }
  }

  /** A seeded generator, since the same seed must give the same game and Math.random takes none. */
  random() {
    this.randomState = (Math.imul(this.randomState, 1664525) + 1013904223) >>> 0;
    return this.randomState / 2 ** 32;
  }

  /** @param {number} bound */
  randomBelow(bound) {
    return Math.floor(this.random() * bound);
  }

  /** Places the ships at random, and starts again every 1000 tries in case one has no room left. */
  place() {
    /** @type {Cell[]} */
    const taken = [];
    const positions = [];
    for (let tries = 1; positions.length < rules.fleet.length; tries++) {
      if (tries % 1000 === 0) {
        taken.length = 0;
        positions.length = 0;
      }

      /** @type {number} */
      const length = rules.fleet[positions.length];
      const x = this.randomBelow(rules.columns);
      const y = this.randomBelow(rules.rows);
      const isVertical = this.randomBelow(2) === 1;
      /** @type {Cell[]} */
      const ship = Array.from({ length }, (_, i) => (isVertical ? { x, y: y + i } : { x: x + i, y }));
      if (ship.every((a) => isOnBoard(a) && !taken.some((b) => tooClose(a, b)))) {
        taken.push(...ship);
        positions.push(nameOf(ship[0]) + (isVertical ? "v" : "h") + length);
      }
    }
    return positions.join(" ");
  }

  /** Fires beside a hit if it can, and hunts otherwise. Your ideas go here. */
  shoot() {
    if (!this.unshot.length) return "resign"; // gives up this game, and keeps the bot running

    let choices = this.unshot.filter((cell) => this.hits.some((hit) => steps(cell, hit) === 1));
    if (!choices.length && this.random() < parity) choices = this.unshot.filter((cell) => (cell.x + cell.y) % 2 === 0);
    if (!choices.length) choices = this.unshot;

    const chosen = choices[this.randomBelow(choices.length)];
    this.unshot = this.unshot.filter((cell) => cell !== chosen);
    return nameOf(chosen);
  }

  /**
   * Hears a line that needs no answer, such as `miss B7`, `sunk B7 3 B5v3`, `incoming C4` or `over won`.
   * @param {string} word
   * @param {string[]} details
   */
  hear(word, details) {
    if (word === "hit" || word === "sunk") this.hits.push(readCell(details[0]));
    if (word === "illegal") console.error(word, ...details); // only with --retries; the same question follows
  }
}

/** @type {Bot[]} by the number that starts each of their lines */
const bots = [];
/** @type {string[]} */
const answers = [];

/** @type {(number: number, words: string[]) => void} */
function passOn(number, [word, ...details]) {
  if (word === "match") bots[number] = new Bot();
  else if (word === "game") bots[number].newGame(Number(details[0]));
  else if (word === "place") answers.push(`${number} ${bots[number].place()}`);
  else if (word === "shoot") answers.push(`${number} ${bots[number].shoot()}`);
  else bots[number].hear(word, details);
}

/** @param {string} line */
function handleLine(line) {
  const [first, ...rest] = line.split(" ");
  if (Number.isInteger(Number(first))) {
    passOn(Number(first), rest);
  } else if (first === "go") {
    console.log(answers.splice(0).join("\n"));
  } else if (first === "rules") {
    rules.columns = Number(rest[0]);
    rules.rows = Number(rest[1]);
    rules.touching = rest[2];
    rules.fleet = rest.slice(4).map(Number);
  } else if (first === "set" && rest[0] === "parity") {
    parity = Number(rest[1]);
  } else if (first === "turns") {
    rules.turns = rest[0]; // "again-on-hit": a hit earns another shot
  } else if (first === "hits") {
    rules.hits = rest[0]; // "named": a result ends as in `hit B7 ship 3`
  } else if (first === "salvo") {
    rules.salvo = rest[0]; // a number, or "ships": results come after a volley's last shot
  } else if (first === "hello") {
    console.log(parity >= 0 && parity <= 1 ? "ready slots 256 reusable" : "refuse parity is 0 to 1");
  } else if (first === "quit") {
    process.exit(0);
  }
}

import("node:readline").then(({ createInterface }) => createInterface({ input: process.stdin }).on("line", handleLine));
