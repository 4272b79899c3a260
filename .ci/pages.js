// Drives a report's pages and the game viewer in a headless browser.
//
// Usage: node pages.js PROGRAM chrome|firefox EXECUTABLE
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { fileURLToPath, pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const [program, kind, executablePath] = process.argv.slice(2);
const CHROME_FLAGS = ["--disable-gpu", "--disable-component-update", "--disable-quic"];
const PHONE = { width: 360, height: 640 };
const LAPTOP = { width: 1366, height: 650 };
const MARKUP = "<img src=x onerror=alert(1)>\"'&amp;";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pages-"));
const options = { cwd: folder, encoding: "utf8", stdio: "pipe" };
const seatrial = (...words) => execFileSync(path.resolve(program), words, options);
let browser;

before(async () => {
  const args = kind === "chrome" ? [...CHROME_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] : [];
  browser = await puppeteer.launch({ browser: kind, executablePath, args });

  seatrial("compare", "parity", "--games", "1", "--out", "solo");
  seatrial("match", "parity", "density", "--games", "2", "--matches", "1", "--out", "match");
  const players = ["random", "density", "terminator", "kobayashi@heatmap:decay=0/0.25/0.5/0.9"];
  seatrial("match", ...players, "--games", "21", "--matches", "10", "--out", "league");
});

after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Replaces the page's timer with one that only `tick` moves. */
function stopClock() {
  window.setInterval = (action) => ((window.tick = action), 1);
  window.clearInterval = () => (window.tick = () => {});
}

/** Opens a file of the folder. The test fails if the page has an error, or loads anything but a page. */
async function open(context, file, viewport = LAPTOP) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^data:|\.html$/.test(request.url()) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport(viewport);
  await page.evaluateOnNewDocument(stopClock);
  await page.goto(pathToFileURL(path.join(folder, file)).href);
  return page;
}

const readTexts = (selector) => Array.from(document.querySelectorAll(selector), (element) => element.textContent);
const texts = (page, selector) => page.evaluate(readTexts, selector);
const count = async (page, selector) => (await texts(page, selector)).length;
const caption = async (page) => (await texts(page, "#caption"))[0];
const shotsShown = (page) => count(page, ".miss, .hit, .sunk");
const tick = (page) => page.evaluate(() => window.tick());
const isChecked = (page, selector) => page.$eval(selector, (box) => box.checked);
const follow = (page, selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);
const pageWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth);

/** Whether all of the first such element is on the screen, and its middle is not covered. */
function isInView(page, selector) {
  return page.$eval(selector, (element) => {
    const { top, left, bottom, right } = element.getBoundingClientRect();
    const isInside = top > -1 && left > -1 && bottom < window.innerHeight + 1 && right < window.innerWidth + 1;
    return isInside && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });
}

/** Goes back or forward, to a page that has such an element. Firefox reports no navigation to a page that it kept. */
async function travel(page, steps, selector) {
  await page.evaluate((steps) => window.setTimeout(() => window.history.go(steps)), steps);
  const hasLoaded = (selector) => document.readyState === "complete" && document.querySelector(selector) !== null;
  for (let tries = 0; !(await page.evaluate(hasLoaded, selector).catch(() => false)); tries++) {
    assert.ok(tries < 300, `no page with ${selector}`);
    await sleep(100);
  }
}

/** What a cell such as C6 shows on the first board. */
async function cellText(page, name) {
  const cells = await texts(page, ".cell");
  return cells[(Number(name.slice(1)) - 1) * 10 + name.charCodeAt(0) - "A".charCodeAt(0)];
}

test("the keys step, play and pause, and show the odds", async (context) => {
  const shots = Number(seatrial("replay", "solo", "--html", "solo.html").match(/with (\d+) shots/)[1]);
  const page = await open(context, "solo.html");

  await page.keyboard.press("o");
  const odds = (await texts(page, ".odds")).map(Number);
  assert.deepEqual([odds.length, odds[0], odds[44]], [100, 8, 21]);

  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", " "]) {
    await page.keyboard.press(key);
  }
  await tick(page);
  await page.keyboard.press(" ");
  await tick(page);
  assert.equal(await shotsShown(page), 3);

  await page.keyboard.press("End");
  assert.equal(await shotsShown(page), shots);
  assert.equal(await count(page, ".sunk"), 17);
  await page.keyboard.press("s");
  assert.equal(await count(page, ".ship"), 0);

  await follow(page, "nav a");
  assert.ok(page.url().endsWith("/solo/index.html"));
});

test("the board has the odds of the shot in the caption, and both are in view", async (context) => {
  const page = await open(context, "solo/game_1.html");
  await page.keyboard.press("o");
  assert.ok((await isInView(page, "#caption")) && (await isInView(page, ".grid")));

  let checked = 0;
  for (let step = 0; step < 30; step++) {
    await page.keyboard.press("ArrowRight");
    const figures = (await caption(page)).matchAll(/([A-J]\d+)\b.*?(?:was|had) ([\d.]+)%/g);
    for (const [, cell, percent] of figures) {
      assert.ok(Math.abs(Number(await cellText(page, cell)) - Number(percent)) < 0.6, await caption(page));
      checked++;
    }
  }
  assert.ok(checked > 50);
});

test("one key goes to each bad shot, and its remark is beside its cell", async (context) => {
  const page = await open(context, "solo/game_1.html");
  const marks = await count(page, "#timeline span");
  const captions = [];
  for (let mark = 1; mark <= marks; mark++) {
    await page.keyboard.press("n");
    assert.deepEqual([await count(page, ".bad"), await count(page, ".bad.last")], [mark, 1]);
    captions.push(await caption(page));
  }
  const impossible = captions.filter((text) => text.includes("no ship afloat fits"));
  assert.ok(impossible.length > 0);
  impossible.forEach((text) => assert.match(text, /at [A-J]\d+ \(where no ship afloat fits.*was 0%/));
});

test("space pauses after a click, and presses a control only after Tab", async (context) => {
  const page = await open(context, "solo/game_1.html");
  for (const control of ["#odds", "#play"]) {
    await page.click("#play");
    await page.click("#odds");
    await page.focus(control);
    const hadOdds = await isChecked(page, "#odds");
    await page.keyboard.press(" ");
    await tick(page);
    assert.deepEqual([await shotsShown(page), await isChecked(page, "#odds")], [0, hadOdds]);
  }

  await page.focus("#odds");
  await page.keyboard.press("Tab");
  await page.keyboard.press(" ");
  assert.equal(await count(page, ".ship"), 0);
});

test("the boxes agree with the board after Back and Forward", async (context) => {
  const page = await open(context, "solo/index.html");
  await follow(page, "a[href='game_1.html']");
  await page.click("#odds");
  await page.click("#ships");
  await travel(page, -1, "figure");
  await travel(page, 1, ".cell");

  const boxes = [await isChecked(page, "#odds"), await isChecked(page, "#ships")];
  assert.deepEqual([(await count(page, ".odds")) > 0, (await count(page, ".ship")) > 0], boxes);
});

test("on a phone each step of a match shows its shooter and its shot, and the last the winner", async (context) => {
  for (const showsOdds of [false, true]) {
    const page = await open(context, "match/game_2.html", PHONE);
    assert.deepEqual(await texts(page, "h1"), ["parity@uniform against density@uniform: match 1, game 2"]);
    if (showsOdds) {
      await page.click("#odds");
    }

    // With these labels and this seed, the player moves first in the second game.
    for (const shooter of ["parity", "density", "parity", "density"]) {
      await page.click("#forward");
      assert.ok((await caption(page)).startsWith(shooter));
      for (const part of ["#forward", "#caption", ".current .grid", ".current .last"]) {
        assert.ok(await isInView(page, part), part);
      }
    }
    await page.keyboard.press("End");
    assert.match(await caption(page), /won with \d+ shots\.$/);
    assert.ok((await isInView(page, "#caption")) && (await isInView(page, ".current .last")));
    assert.ok((await pageWidth(page)) <= PHONE.width);
  }
});

test("a report can be read on a phone", async (context) => {
  const page = await open(context, "league/index.html", PHONE);
  assert.ok((await pageWidth(page)) <= PHONE.width);

  const heights = await page.$$eval("figure text", (all) => all.map((text) => text.getBoundingClientRect().height));
  assert.ok(heights.some((height) => height > 0) && heights.every((height) => height === 0 || height > 11));

  await page.$eval(".standings", (table) => {
    table.scrollIntoView();
    table.scrollLeft = table.querySelector("td:nth-child(5)").getBoundingClientRect().right - table.clientWidth;
  });
  for (const column of [1, 2, 5]) {
    assert.ok(await isInView(page, `.standings td:nth-child(${column})`), `column ${column}`);
  }
  assert.deepEqual(await texts(page, ".cross th span"), await texts(page, ".standings a"));
});

test("a wide table is whole on a wide screen, and sorts its labels by their numbers", async (context) => {
  const sweep = "kobayashi:pattern=26+24,primary_bias=0/0.9/0.25/0.5";
  seatrial("compare", sweep, "--defence", "uniform:salt=123456", "--precision", "1", "--out", "sweep");
  const page = await open(context, "sweep/index.html", { width: 1920, height: 1080 });
  assert.ok(await page.$eval(".sortable", (table) => table.scrollWidth <= table.clientWidth));

  const values = async () => (await texts(page, ".sortable td:nth-child(2)")).map((label) => label.split("=").at(-1));
  await page.click(".sortable th:nth-child(2)");
  assert.deepEqual(await values(), ["0", "0.25", "0.5", "0.9"]);
  await page.click(".sortable th:nth-child(2)");
  assert.deepEqual(await values(), ["0.9", "0.5", "0.25", "0"]);
});

test("a name leads to the player's page and its games, and every link to a file", async (context) => {
  const page = await open(context, "league/index.html", PHONE);
  const [, name] = await texts(page, ".standings a");
  const steps = [".standings tr:nth-child(2) a", "a[href^='games/']", "nav a", "nav a"];
  const headings = [];
  for (const link of steps) {
    for (const url of await page.$$eval("a", (all) => all.map((link) => link.href))) {
      assert.ok(fs.existsSync(fileURLToPath(url)), url);
    }
    await follow(page, link);
    assert.ok((await pageWidth(page)) <= PHONE.width);
    headings.push(...(await texts(page, "h1")));
  }
  assert.deepEqual([headings[0], headings[1].includes(name), headings[2]], [name, true, name]);
  assert.ok(page.url().endsWith("/league/index.html"));
});

test("a label stays text", async (context) => {
  fs.writeFileSync(path.join(folder, MARKUP), "A1h5 A2h4 A3h3 A4h3 A5h2");
  const defence = `[[defence]]\nstrategy = "fixed"\nfile = ${JSON.stringify(MARKUP)}`;
  const attacks = "attack = ['parity', 'random', 'density']";
  fs.writeFileSync(path.join(folder, "label.toml"), `matches = 1\ngames = 3\n${attacks}\n${defence}`);
  seatrial("run", "label.toml", "--out", "label");
  const page = await open(context, "label/index.html");

  for (const link of [".standings a", "a[href^='games/']"]) {
    assert.equal(await count(page, "img"), 0);
    await follow(page, link);
    // A label doubles the quotes within a value.
    assert.ok((await texts(page, "h1"))[0].includes(MARKUP.replace('"', '""')));
  }
  await page.keyboard.press("End");
  assert.equal(await count(page, "img"), 0);
});
