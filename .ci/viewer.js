// Drives the game viewer in headless Chromium.
//
// Usage: node viewer.js PROGRAM CHROMIUM
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { chromium } = require("playwright-core");

const [program, executablePath] = process.argv.slice(2).map((file) => path.resolve(file));
const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const MARKUP = "<img src=x onerror=alert(1)>\"'&amp;";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "viewer-"));
const seatrial = (...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--no-first-run", ...OFFLINE] });
});

after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** Opens a file of the folder. The test fails if the page has an error, or loads anything but a page. */
async function open(context, file, options) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  context.after(() => assert.deepEqual(faults, []));
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.goto(`file://${path.join(folder, file)}`);
  return page;
}

const shotsShown = (page) => page.locator(".miss, .hit, .sunk").count();

test("the keys step, play and pause, and show the odds", async (context) => {
  seatrial("compare", "parity", "--games", "1", "--out", "solo");
  const shots = Number(seatrial("replay", "solo", "--html", "solo.html").match(/with (\d+) shots/)[1]);
  const page = await open(context, "solo.html");

  await page.keyboard.press("o");
  const odds = (await page.locator(".odds").allTextContents()).map(Number);
  assert.deepEqual([odds.length, odds[0], odds[44]], [100, 8, 21]);

  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await shotsShown(page), 2);

  await page.keyboard.press("Space");
  await page.clock.runFor(1000);
  await page.keyboard.press("Space");
  await page.clock.runFor(1000);
  assert.equal(await shotsShown(page), 4);

  await page.keyboard.press("End");
  assert.equal(await shotsShown(page), shots);
  assert.equal(await page.locator(".sunk").count(), 17);
  await page.keyboard.press("s");
  assert.equal(await page.locator(".ship").count(), 0);
});

test("a match fits a phone, and is reached from the report", async (context) => {
  seatrial("match", "parity", "density", "--games", "2", "--matches", "1", "--out", "match");
  const page = await open(context, "match/index.html", PHONE);
  await page.getByRole("link", { name: "Row 1, match 1, game 2" }).tap();
  await page.waitForURL(/game_2/);

  // With these labels and this seed, the player moves first in the second game.
  await page.locator("#forward").tap();
  const captions = await page.locator(".caption").allTextContents();
  assert.deepEqual(captions.map((caption) => caption.slice(0, 7)), ["Shot 1:", "No shot"]);

  await page.locator("#step").fill("21");
  assert.equal(await shotsShown(page), 21);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("standings fit a phone, and stay in order when the rows are sorted", async (context) => {
  seatrial("match", "random", "parity", "density", "--games", "21", "--matches", "2", "--out", "league");
  const page = await open(context, "league/index.html", PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  for (const order of ["ascending", "descending"]) {
    await page.getByRole("button", { name: /^row/ }).tap();
    assert.equal(await page.locator(`[aria-sort=${order}]`).count(), 1);
  }
  assert.deepEqual(await page.locator(".sortable td:first-child").allTextContents(), ["3", "2", "1"]);
  assert.deepEqual(await page.locator(".standings td:first-child").allTextContents(), ["1", "2", "3"]);
});

test("a label stays text", async (context) => {
  fs.writeFileSync(path.join(folder, MARKUP), "A1h5 A2h4 A3h3 A4h3 A5h2");
  const defence = `[[defence]]\nstrategy = "fixed"\nfile = ${JSON.stringify(MARKUP)}`;
  fs.writeFileSync(path.join(folder, "label.toml"), `games = 1\n[[attack]]\nstrategy = "parity"\n${defence}`);
  seatrial("run", "label.toml", "--out", "label");
  const page = await open(context, "label/game_1.html");

  // A label doubles the quotes within a value.
  assert.ok((await page.locator("h2").textContent()).includes(MARKUP.replace('"', '""')));
  assert.equal(await page.locator("img").count(), 0);
});
