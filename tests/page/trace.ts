// The trace page in a real browser. After `npm run build`, run
// `node target/typescript/tests/page/trace.js target/debug/loadgo [FOLDER]`.
// With a folder, it also saves screenshots there. `wide-light.png` is the README's picture.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Browser } from "./browser.js";

const [binary = "target/debug/loadgo", screenshots] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "loadgo-"));
const browser = await Browser.start(join(folder, "profile"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 10 });
});

let pages = 0;
function pageOf(file: string, input?: string): string {
  const path = join(folder, `${pages++}.html`);
  execFileSync(binary, ["trace", file, "--format", "html", "-o", path], { input });
  return pathToFileURL(path).href;
}

const copy = pageOf("programs/fig2-18.asm");
const position = async () => (await browser.texts("#position"))[0];
const panels = () => browser.texts(".panel .row");
const isWritten = (row: string) => /^[0-9A-F]{4} /.test(row) && /[^x ]/.test(row.slice(4));

for (const [line, figure] of [[40, "2-19a"], [160, "2-19b"]] as const) {
  test(`line ${line} of Fig. 2.18 shows Fig. ${figure}`, async () => {
    const rows = (kind: string) => readFileSync(`tests/figures/fig${figure}.${kind}`, "utf8").trim().replace(/ +/g, " ").split("\n");
    await browser.open(`${copy}#line=${line}`, { height: 1200 });
    assert.deepEqual((await browser.texts("#memory .row")).filter(isWritten), rows("mem").filter(isWritten));
    const shown = await browser.texts("#symbols .row");
    assert.deepEqual(shown.map((row) => row.replaceAll("→ ", "")).sort(), rows("sym").sort());
    assert.deepEqual(browser.errors, []);
    assert.equal(browser.requests.length, 1, "the page needs nothing else");
  });
}

test("a definition lights up the bytes, the box and the record of its patch", async () => {
  await browser.open(copy);
  await browser.press("n");
  assert.equal(await position(), "Line 45");
  assert.deepEqual(await browser.texts("#memory .patched"), ["20", "24"]);
  assert.deepEqual(await browser.texts("#symbols .box.patched"), ["201C"]);
  assert.deepEqual(await browser.texts("#records .fixup"), ["↩ T^00201C^02^2024"]);
});

test("going back undoes exactly what going forward did", async () => {
  await browser.open(`${copy}#line=40`, { height: 2400 });
  const before = await panels();
  await browser.press("End");
  assert.equal((await browser.texts("#records .row")).at(-1), "E^00200F");
  await browser.press("Home", "n", "n", "p", "ArrowRight", "ArrowLeft", "ArrowLeft");
  assert.deepEqual(await panels(), before);
});

test("the slider, a click and Play move through the source", async () => {
  await browser.open(copy);
  await browser.evaluate(`Object.assign(document.querySelector("#slider"), { value: 14 }).dispatchEvent(new Event("input"))`);
  assert.equal(await position(), "Line 10");
  await browser.evaluate(`document.querySelectorAll("#source .row")[15].click()`);
  assert.equal(await position(), "Line 20");
  await browser.press(" ");
  await browser.evaluate(`new Promise((moved) => new MutationObserver(moved).observe(document.querySelector("#story"), { childList: true }))`);
  assert.notEqual(await position(), "Line 20");
});

test("source text stays text", async () => {
  const markup = `</script><img src=x onerror="document.title='run'"><!--`;
  await browser.open(`${pageOf("-", `P START 0\n BYTE C'<b>' . ${markup}\n END\n`)}#line=3`);
  assert.equal((await browser.texts("#source .text"))[1], `BYTE C'<b>' . ${markup}`);
  assert.deepEqual(await browser.texts("img, .panel b"), []);
  assert.deepEqual(browser.errors, []);
});

test("a MIPS word reads as a number", async () => {
  await browser.open(`${pageOf("-", ".text\nmain: addiu $t0, $t0, 1\n")}#line=2`);
  assert.match((await browser.texts("#memory .row"))[0] ?? "", /^00400000 25080001 /);
});

test("5,000 lines make a small page and few elements", async () => {
  const lines = Array.from({ length: 5000 }, (_, line) => `L${line} J L${Math.min(line + 9, 4999)}\n`);
  const page = pageOf("-", `P START 0\n${lines.join("")} END\n`);
  assert.ok(statSync(new URL(page)).size < 3e6);
  await browser.open(`${page}#line=4000`);
  assert.deepEqual(await browser.texts("#source .now .text"), ["L3998 J L4007"]);
  assert.ok((await browser.texts("*")).length < 2000);
});

for (const [size, width, height] of [["wide", 1280, 720], ["phone", 390, 1200]] as const) {
  test(`a ${size} screen shows all of a row of memory, in light and dark`, async () => {
    const grounds = new Set();
    for (const scheme of ["light", "dark"]) {
      await browser.open(`${copy}#line=125`, { width, height, scheme });
      for (const element of ["html", "#memory"]) {
        assert.ok(await browser.evaluate(`(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.querySelector("${element}"))`), element);
      }
      grounds.add(await browser.evaluate("getComputedStyle(document.body).backgroundColor"));
      if (screenshots) writeFileSync(join(screenshots, `${size}-${scheme}.png`), await browser.screenshot());
    }
    assert.equal(grounds.size, 2);
  });
}
