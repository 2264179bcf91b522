// The class page in a real browser. After `npx tsc`, run
// `node target/typescript/tests/page/class.js target/debug/loadgo [FOLDER]`.
// With a folder, it also saves screenshots and a PDF there. Poppler's programs read the PDFs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Browser } from "./browser.js";
import { LAST_NAMES, RIGHT_RECORDS, STUDENTS } from "./sample-class.js";
import { writeFiles, writeMoodleClass } from "./sample-class.js";

const [binary = "target/debug/loadgo", screenshots] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "loadgo-"));
const browser = await Browser.start(join(folder, "profile"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 10 });
});

let pages = 0;
function pageOf(options: string[]): string {
  const path = join(folder, `${pages++}.html`);
  execFileSync(binary, ["grade", ...options, "--format", "html", "-o", path], { stdio: "pipe" });
  return pathToFileURL(path).href;
}

function save(name: string, content: Buffer): void {
  if (screenshots) writeFileSync(join(screenshots, name), content);
}

const page = pageOf(writeMoodleClass(folder));
const right = readFileSync(RIGHT_RECORDS, "utf8");
const everyone = STUDENTS.map(({ name }) => name);
const whoDid = (...kinds: string[]) =>
  STUDENTS.filter(({ work }) => kinds.includes(work)).map(({ name }) => name);

const names = () => browser.texts("#list .name");
const scores = async () => (await browser.texts("#list .score")).map(Number);
const count = async () => (await browser.texts("#count")).join();
const isVisible = (selector: string) =>
  browser.evaluate<boolean>(`document.querySelector("${selector}").checkVisibility()`);
const fitsTheScreen = () =>
  browser.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth");

async function enter(selector: string, text: string): Promise<void> {
  await browser.click(selector);
  await browser.evaluate("document.activeElement.select()");
  await browser.type(text);
}

function choose(selector: string, value: string): Promise<void> {
  return browser.evaluate(`{
    const menu = document.querySelector("${selector}");
    menu.value = "${value}";
    menu.dispatchEvent(new Event("input", { bubbles: true }));
  }`);
}

const textOf = (pdf: Buffer) => execFileSync("pdftotext", ["-", "-"], { input: pdf }).toString();
const notesIn = (pdf: Buffer) => textOf(pdf).split("Feedback on").length - 1;

/** The share of the first sheet's pixels whose colour passes the test. */
function shareOfPixels(pdf: Buffer, passes: (red: number, blue: number) => boolean): number {
  const [width, height] = [200, 260];
  const options = ["-singlefile", "-scale-to-x", `${width}`, "-scale-to-y", `${height}`, "-"];
  // The image ends with three bytes for each pixel: red, green and blue.
  const bytes = execFileSync("pdftoppm", options, { input: pdf }).subarray(-3 * width * height);
  let passed = 0;
  for (let at = 0; at < bytes.length; at += 3) {
    if (passes(bytes.readUInt8(at), bytes.readUInt8(at + 2))) passed++;
  }
  return passed / (width * height);
}

test("the page needs nothing else, and lists everyone by name, accents included", async () => {
  await browser.open(page);
  assert.deepEqual(await names(), everyone);
  assert.equal(await count(), "200 students");
  assert.deepEqual(browser.errors, []);
  assert.equal(browser.requests.length, 1);
});

test("the list sorts by score and by last name", async () => {
  await browser.open(page);
  const rising = (await scores()).sort((a, b) => a - b);
  await choose("#order", "lowest");
  assert.deepEqual(await scores(), rising);
  await choose("#order", "highest");
  assert.deepEqual(await scores(), rising.reverse());
  assert.deepEqual((await names()).slice(0, 60), whoDid("right"));
  await choose("#order", "last-name");
  assert.deepEqual([...new Set((await names()).map((name) => name.split(" ")[1]))], LAST_NAMES);
});

test("a search ignores case, accents and the order of words, and finds ids", async () => {
  await browser.open(page);
  for (const [text, name] of [
    ["ZOE muller", "Zoë Müller"],
    ["nguyen, lucja", "Łucja Nguyễn"],
    ["soren weiss", "Søren Weiß"],
    ["Émil O’Neil", "Emil O'Neil"],
    ["7021", "Ben Brown"],
  ] as const) {
    await enter("#search", text);
    assert.deepEqual(await names(), [name]);
  }
});

test("the filters work alone and together", async () => {
  await browser.open(page);
  const all = await scores();
  const inRange = everyone.filter((_, row) => 55 <= all[row]! && all[row]! <= 75);
  await enter("#from", "55");
  await enter("#to", "75");
  assert.ok(inRange.includes("Ada Roe"), "a score of exactly 75 is in the range");
  assert.deepEqual(await names(), inRange);
  await choose("#fault", "index-bit");
  assert.deepEqual(await names(), whoDid("lost-index-bit"));
  assert.equal(await count(), "20 of 200 students: score 55 to 75, index-bit");
  await browser.click("#clear");
  await choose("#work", "absent");
  assert.deepEqual(await names(), whoDid("absent"));
  assert.deepEqual(new Set(await browser.texts("#list .about")), new Set(["did not submit"]));
});

test("the page says when nobody matches, and clearing brings everyone back", async () => {
  await browser.open(page);
  assert.equal(await isVisible("#nobody"), false);
  await enter("#search", "qqq");
  assert.equal(await isVisible("#nobody"), true);
  save("class-empty.png", await browser.screenshot());
  await browser.click("#clear");
  assert.deepEqual(await names(), everyone);
});

test("every bar gives as many students as it says, and a second click undoes it", async () => {
  await browser.open(page);
  await enter("#search", "ada");
  const heights = await browser.texts("#histogram .students");
  assert.equal(heights.reduce((sum, students) => sum + Number(students), 0), 200);
  for (const [index, students] of heights.entries()) {
    await browser.click(`#histogram button:nth-child(${index + 1})`);
    const shown = await scores();
    assert.equal(shown.length, Number(students));
    // The first bar is for those who did not submit, and the second starts at 0.
    assert.ok(shown.every((score) => Math.floor(score / 10) === Math.max(index - 1, 0)));
  }
  assert.deepEqual(await names(), whoDid("right"));
  assert.deepEqual(await browser.texts("[aria-pressed=true] small"), ["100"]);
  await browser.click("[aria-pressed=true]");
  assert.deepEqual(await names(), everyone);
});

test("faults are ranked by root cause, with their meanings and tasks", async () => {
  await browser.open(page);
  const [faults, students, tasks] = await Promise.all(
    ["button", "b", "small"].map((part) => browser.texts(`#faults li ${part}`)),
  );
  // 60 students have a failed run, but the records of 40 explain it. Absentees are not counted.
  assert.deepEqual(faults?.map((fault, row) => `${fault}, ${students?.[row]}. ${tasks?.[row]}`), [
    "missing-fixup, 40 students. In “one-pass records” (40)",
    "index-bit, 20 students. In “one-pass records” (20)",
    "dropped-digit, 20 students. In “one-pass records” (20)",
    "not-one-pass, 20 students. In “one-pass records” (20)",
    "wrong-output, 20 students. In “a program” (20)",
    "run-failed, 20 students. In “a program” (20)",
    "unreadable, 20 students. In “a program” (20)",
  ]);
  assert.equal((await browser.texts(".meaning"))[1], "The x bit is 0 when it should be 1, or 1 when it should be 0.");
  await browser.click("[data-fault=run-failed]");
  assert.deepEqual(await names(), whoDid("dropped-digit"));
});

test("the keyboard reaches a bar, the controls and a note", async () => {
  await browser.open(page);
  for (const key of ["Tab", "Tab", "Enter"] as const) await browser.pressSpecial(key);
  assert.deepEqual(await names(), whoDid("absent"));
  const labels = [];
  for (let control = 0; control < 7; control++) {
    await browser.pressSpecial("Tab");
    labels.push(await browser.evaluate(
      "(document.activeElement.labels[0] ?? document.activeElement).firstChild.textContent",
    ));
  }
  assert.equal(labels.join(), "Search,Score from,Score to,Fault,Work,Sort by,Clear filters");
  await browser.pressSpecial("Tab");
  await browser.pressSpecial("Enter");
  assert.match((await browser.texts("[open] pre")).join(), /nothing was submitted/);
});

test("remarks, skipped files and choices between files are shown", async () => {
  await browser.open(page);
  const remarks = (await browser.texts("#remarks li")).join("\n");
  assert.match(remarks, /roster.*Ada Álvarez/);
  assert.match(remarks, /^skipped .*\.DS_Store/m);
  await choose("#work", "choice");
  assert.deepEqual(await browser.texts("#list small"), [
    "7000", "copy.obj counts, not old-copy.obj", "1 file skipped",
  ]);
});

test("late work is marked, and has a filter", async () => {
  const files = { "roekim_LATE_101_9001_p.obj": right, "doejo_102_9002_p.obj": right };
  await browser.open(pageOf(writeFiles(join(folder, "canvas"), files)));
  await choose("#work", "late");
  assert.deepEqual(await browser.texts("#list :is(.name, .id, .tag)"), ["roekim", "101", "late"]);
});

test("a student's text stays text, and a long name fits a phone", async () => {
  const name = `"><img src=x onerror=alert(1)>${"W".repeat(100)}.obj`;
  // The record is wrong, so the note quotes its line.
  const files = { [name]: right.replace("46000003000000", "47 </pre></script><img src=x>") };
  await browser.open(pageOf(writeFiles(join(folder, "markup"), files)), { width: 360 });
  await browser.click("summary");
  assert.deepEqual(await names(), [name]);
  assert.match((await browser.texts("pre")).join(), /<\/pre><\/script><img src=x>/);
  assert.deepEqual(await browser.texts("img"), []);
  assert.equal(browser.requests.length, 1);
  assert.ok(await fitsTheScreen());
});

for (const [size, width, height] of [["wide", 1280, 1300], ["phone", 360, 1300]] as const) {
  test(`a ${size} screen never scrolls sideways, in light and dark`, async () => {
    const grounds = new Set();
    for (const scheme of ["light", "dark"]) {
      await browser.open(page, { width, height, scheme });
      save(`class-${size}-${scheme}.png`, await browser.screenshot());
      await browser.click("nav a");
      await browser.click("details:nth-child(2) summary");
      save(`class-${size}-${scheme}-note.png`, await browser.screenshot());
      const overflowing = await browser.evaluate(`[...document.querySelectorAll("details")]
        .map((row) => Object.assign(row, { open: true }).querySelector("pre"))
        .filter((note) => note.scrollWidth > note.clientWidth).length`);
      assert.equal(overflowing, 0);
      assert.ok(await fitsTheScreen());
      grounds.add(await browser.evaluate("getComputedStyle(document.body).backgroundColor"));
    }
    assert.equal(grounds.size, 2);
  });
}

test("printing gives the bars and every note on white, and leaves the page as it was", async () => {
  await browser.open(page, { scheme: "dark" });
  await browser.click("summary");
  const pdf = await browser.print();
  save("class.pdf", pdf);
  assert.equal(notesIn(pdf), 200);
  assert.ok(shareOfPixels(pdf, (red, blue) => red < 60 && blue > 150) > 0.01, "the bars are blue");
  assert.ok(shareOfPixels(pdf, (red, blue) => red > 240 && blue > 240) > 0.6, "the paper is white");
  assert.deepEqual(await browser.texts("[open] .name"), ["Ada Álvarez"]);
});

test("printing keeps to the filters, and names them", async () => {
  await browser.open(page);
  await browser.click("[data-fault=index-bit]");
  const pdf = await browser.print();
  assert.equal(notesIn(pdf), 20);
  assert.match(textOf(pdf), /20 of 200 students: index-bit/);
});

test("without scripts, every note can be opened and printed", async () => {
  await browser.open(page, { scripts: false, height: 1200 });
  assert.equal(await isVisible("#controls"), false);
  assert.deepEqual((await names()).slice(0, 100), everyone.slice(0, 100));
  await browser.click("summary");
  assert.equal(await isVisible("pre"), true);
  save("class-no-scripts.png", await browser.screenshot());
  assert.equal(notesIn(await browser.print()), 200);
});

test("a class of 10,000 is listed in steps, but searched and printed whole", async () => {
  const files = Array.from({ length: 10_000 }, (_, number) => [`team ${number}.obj`, ""]);
  await browser.open(pageOf(writeFiles(join(folder, "large"), Object.fromEntries(files))));
  assert.equal(await count(), "10000 students (the first 500 are shown)");
  await browser.click("#more");
  assert.deepEqual(await names(), files.slice(0, 1000).map(([name]) => name));
  await enter("#search", "9999");
  assert.deepEqual(await names(), ["team 9999.obj"]);
  // 974 of the numbers have both a 9 and an 8, which is more than one step of the list.
  await enter("#search", "9 8");
  assert.equal(notesIn(await browser.print()), 974);
});
