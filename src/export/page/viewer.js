"use strict";

// viewer.rs writes these types, and describes their fields.

/**
 * @typedef {object} Shot
 * @property {number} step
 * @property {number} volley
 * @property {number} cell
 * @property {string} result
 * @property {string} caption
 * @property {boolean} bad
 * @property {number[] | null} changes
 */

/**
 * @typedef {object} Board
 * @property {string} title
 * @property {string} shooter
 * @property {number[][]} ships
 * @property {Shot[]} shots
 */

/**
 * @typedef {object} Game
 * @property {number} columns
 * @property {number} rows
 * @property {Board[]} boards
 */

const MILLISECONDS_PER_STEP = 450;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

const slider = byId("step");
const playButton = byId("play");
const showsOdds = byId("odds");
const showsShips = byId("ships");

/** @type {Game} */
const game = JSON.parse(byId("boards").dataset.game || "");
const shots = game.boards.flatMap((board) => board.shots);
const lastStep = Math.max(0, ...shots.map((shot) => shot.step));
const badSteps = shots.filter((shot) => shot.bad).map((shot) => shot.step).sort((a, b) => a - b);

/** @type {number | undefined} */
let timer;

/** Whether Tab gave a control the focus. Only then does Space press it: after a click, Space still plays and pauses. */
let hasTabbed = false;

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
function addElement(parent, tag, className, text = "") {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * Adds the elements of a board to the page, and returns those that change.
 * @param {Board} board
 */
function addBoard(board) {
  const section = addElement(byId("boards"), "section", "");
  addElement(section, "h2", "", board.title);
  const grid = addElement(section, "div", "grid");
  // A screen reader gets the caption instead.
  grid.setAttribute("aria-hidden", "true");

  addElement(grid, "div", "label");
  for (let column = 0; column < game.columns; column++) {
    addElement(grid, "div", "label", String.fromCharCode("A".charCodeAt(0) + column));
  }
  const cells = [];
  for (let row = 0; row < game.rows; row++) {
    addElement(grid, "div", "label", String(row + 1));
    for (let column = 0; column < game.columns; column++) {
      cells.push(addElement(grid, "div", "cell"));
    }
  }
  return { board, section, cells };
}

/**
 * Outlines a ship: each of its cells has a border on the sides where the ship ends.
 * @param {HTMLElement[]} cells
 * @param {number[]} ship
 */
function drawShip(cells, ship) {
  const isVertical = ship[1] === ship[0] + game.columns;
  for (const cell of ship) {
    cells[cell].classList.add("ship", ...(isVertical ? ["left", "right"] : ["top", "bottom"]));
  }
  cells[ship[0]].classList.add("top", "left");
  cells[ship[ship.length - 1]].classList.add("bottom", "right");
}

/** @param {number} thousandths */
function percentage(thousandths) {
  const percent = thousandths === 1000 ? 100 : Math.min(99, Math.round(thousandths / 10));
  return percent === 0 && thousandths > 0 ? "<1" : String(percent);
}

/**
 * The odds that the last of `shots` faced, in thousandths. Empty if they are not known.
 * @param {Shot[]} shots
 * @returns {number[]}
 */
function oddsOfLast(shots) {
  const odds = new Array(game.columns * game.rows).fill(0);
  for (const { changes } of shots) {
    let cell = 0;
    for (let index = 0; changes && index < changes.length; index += 2) {
      cell += changes[index];
      odds[cell] += changes[index + 1];
    }
  }
  return shots.at(-1)?.changes ? odds : [];
}

/**
 * @param {HTMLElement[]} cells
 * @param {number[]} odds
 */
function drawOdds(cells, odds) {
  const best = Math.max(1, ...odds);
  odds.forEach((thousandths, cell) => {
    cells[cell].textContent = percentage(thousandths);
    cells[cell].classList.add("odds", "heat");
    cells[cell].style.setProperty("--heat", String(thousandths / best));
  });
}

/**
 * @param {ReturnType<typeof addBoard>} view
 * @param {number} step
 */
function drawBoard({ board, cells }, step) {
  for (const cell of cells) {
    cell.className = "cell";
    cell.textContent = "";
  }
  if (showsShips.checked) {
    board.ships.forEach((ship) => drawShip(cells, ship));
  }

  const fired = board.shots.filter((shot) => shot.step <= step);
  const last = fired.at(-1);
  const odds = showsOdds.checked ? oddsOfLast(last ? fired : board.shots.slice(0, 1)) : [];
  drawOdds(cells, odds);

  const firedCells = new Set(fired.map((shot) => shot.cell));
  const sunkCells = new Set(board.ships.filter((ship) => ship.every((cell) => firedCells.has(cell))).flat());
  for (const shot of fired) {
    const cell = cells[shot.cell];
    cell.classList.remove("odds", "heat");
    cell.classList.add(sunkCells.has(shot.cell) ? "sunk" : shot.result);
    cell.classList.toggle("bad", shot.bad);
    const isInLastVolley = shot.volley === last?.volley;
    cell.classList.toggle("last", isInLastVolley);
    // The shots of the last volley keep the chances that they had.
    if (!isInLastVolley || odds.length === 0) {
      cell.textContent = shot.result === "miss" ? "•" : "✕";
    }
  }
}

const views = game.boards.map(addBoard);

/**
 * Says who fired at this step and where, and at the end how the game came out. It marks the boards that changed.
 * @param {number} step
 */
function drawCaption(step) {
  const caption = byId("caption");
  caption.replaceChildren();
  for (const { board, section } of views) {
    const shot = board.shots.find((shot) => shot.step === step);
    section.classList.toggle("current", shot !== undefined || (step === 0 && section === views[0].section));
    if (shot) {
      const line = addElement(caption, "p", shot.bad ? "bad-shot" : "");
      addElement(line, "b", "", board.shooter);
      line.append(`, ${shot.caption}`);
    }
  }
  if (step === lastStep) {
    addElement(addElement(caption, "p", ""), "b", "", byId("outcome").textContent || "");
  } else if (step === 0) {
    addElement(caption, "p", "", "No shot yet.");
  }
}

function draw() {
  const step = slider.valueAsNumber;
  views.forEach((view) => drawBoard(view, step));
  drawCaption(step);
  byId("boards").classList.toggle("with-odds", showsOdds.checked);
  byId("position").value = `${step} of ${lastStep}`;
}

/** Draws the step that the user has asked for, and scrolls so that all of it can be seen. */
function show() {
  draw();
  byId("stage").scrollIntoView({ block: "nearest" });
}

function pause() {
  window.clearInterval(timer);
  timer = undefined;
  playButton.textContent = "Play";
}

/**
 * Pauses at `step`. The slider keeps that within the game.
 * @param {number} step
 */
function goTo(step) {
  pause();
  slider.valueAsNumber = step;
  show();
}

function advance() {
  slider.valueAsNumber += 1;
  draw();
  if (slider.valueAsNumber === lastStep) {
    pause();
  }
}

function playOrPause() {
  if (timer !== undefined) {
    pause();
    return;
  }
  goTo(slider.valueAsNumber === lastStep ? 0 : slider.valueAsNumber);
  timer = window.setInterval(advance, MILLISECONDS_PER_STEP);
  playButton.textContent = "Pause";
}

const stepBack = () => goTo(slider.valueAsNumber - 1);
const stepForward = () => goTo(slider.valueAsNumber + 1);

/** After the last bad shot it goes back to the first. */
function goToBadShot() {
  goTo(badSteps.find((step) => step > slider.valueAsNumber) ?? badSteps[0] ?? slider.valueAsNumber);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  " ": playOrPause,
  arrowleft: stepBack,
  arrowright: stepForward,
  home: () => goTo(0),
  end: () => goTo(lastStep),
  n: goToBadShot,
  o: () => showsOdds.click(),
  s: () => showsShips.click(),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  hasTabbed ||= event.key === "Tab";
  const action = KEYS[event.key.toLowerCase()];
  const pressesControl = event.key === " " && hasTabbed && document.activeElement?.matches("button, [type=checkbox]");
  if (action && !pressesControl && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

byId("boards").style.setProperty("--columns", String(game.columns + 1));
byId("boards").style.setProperty("--rows", String(game.rows + 1));
byId("boards").classList.toggle("several", views.length > 1);
for (const step of badSteps) {
  addElement(byId("timeline"), "span", "").style.setProperty("--at", String(step / lastStep));
}
byId("next-bad").disabled = badSteps.length === 0;
byId("next-bad").addEventListener("click", goToBadShot);

slider.max = String(lastStep);
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
playButton.addEventListener("click", playOrPause);
byId("back").addEventListener("click", stepBack);
byId("forward").addEventListener("click", stepForward);
showsOdds.addEventListener("change", show);
showsShips.addEventListener("change", show);
document.addEventListener("keydown", onKey);
document.addEventListener("pointerdown", () => (hasTabbed = false));
// A browser may restore the controls after this script has run.
window.addEventListener("pageshow", draw);
draw();
