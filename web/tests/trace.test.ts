// The page that `loadgo trace --format html` writes. The workbench has the same component.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type { Page } from "playwright-core";

import { countInView, openWorkbench, see, showView, texts } from "./driving.js";
import { BINARY, folder, inspect, loadgo, pageTest, read } from "./support.js";

const COPY = read("programs/fig2-18.asm");
const TALL = { viewport: { width: 1600, height: 2400 } };

const SECTIONS = `MAIN START 0
 EXTDEF SIZE
 EXTREF PUT
FIRST LDA SIZE
 +JSUB PUT
GAP WORD LAST-NEXT
 USE DATA
SIZE WORD 3
NEXT RESW 1
 USE
 J DONE
TWICE EQU HALF+HALF
DONE LDT #TWICE
HALF EQU 4
 USE DATA
LAST WORD 7
PUT CSECT
 EXTREF SIZE
NEXT +LDA SIZE
 J DONE
DONE RSUB
 END FIRST
`;

let pages = 0;
async function open(page: Page, source: string, fragment = "", status = 0): Promise<string> {
  const path = join(folder, `${pages++}.html`);
  const ended = spawnSync(BINARY, ["trace", "-", "--format", "html", "-o", path], {
    input: source,
  });
  assert.equal(ended.status, status, `${ended.stderr}`);
  await page.goto(pathToFileURL(path).href + fragment);
  return path;
}

const rowsOf = (text: string) => text.trim().replace(/ +/g, " ").split("\n");
const isWritten = (row: string) =>
  /^[0-9A-F]{4} ([0-9A-Fx-]{8}( |$)){4}/.test(row) && /[^x ]/.test(row.slice(4));
const memory = async (page: Page) => (await texts(page, ".memory .row")).filter(isWritten);

/** Each symbol with the entries that still wait on its list, as the text of `trace` has them. */
async function symbols(page: Page, section = 0): Promise<string[]> {
  const rows = await page
    .locator(`.symbol[data-section="${section}"]`)
    .evaluateAll((symbols) =>
      symbols.map((symbol) =>
        [symbol.firstChild, ...symbol.querySelectorAll(".box:not([title])")]
          .map((part) => part?.textContent)
          .join(" "),
      ),
    );
  return rows.flatMap(rowsOf).sort();
}

for (const [line, figure] of [
  [40, "2-19a"],
  [160, "2-19b"],
] as const) {
  pageTest(
    `line ${line} of Fig. 2.18 shows Fig. ${figure}`,
    async (page) => {
      await open(page, COPY, `#line=${line}`);
      assert.deepEqual(
        await memory(page),
        rowsOf(read(`tests/figures/fig${figure}.mem`)).filter(isWritten),
      );
      assert.deepEqual(await symbols(page), rowsOf(read(`tests/figures/fig${figure}.sym`)).sort());
    },
    TALL,
  );
}

pageTest(
  "with blocks and sections, every line shows what --after-line prints",
  async (page) => {
    await open(page, SECTIONS);
    const lines = rowsOf(SECTIONS);
    const secondSection = lines.indexOf("PUT CSECT") + 1;
    for (let line = 1; line <= lines.length; line++) {
      await page.keyboard.press("ArrowRight");
      const printed = rowsOf(loadgo(["trace", "-", "--after-line", `${line}`], SECTIONS));
      assert.deepEqual(await memory(page), printed.filter(isWritten), `line ${line}`);
      const table = printed.filter((row) => /^[A-Z(]\S* /.test(row) && !isWritten(row));
      assert.deepEqual(
        await symbols(page, line < secondSection ? 0 : 1),
        table.sort(),
        `line ${line}`,
      );
    }
  },
  TALL,
);

pageTest("a field that waits for a second symbol is not struck out", async (page) => {
  await open(page, "P START 0\n WORD B-A\nA RESW 1\nB RESW 1\n END\n", "#line=3");
  assert.deepEqual(await texts(page, ".patched"), []);
  await see(page, ".lists", "waits for another symbol");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await texts(page, ".box.patched"), ["0000"]);
});

pageTest("a label of another MIPS file is left for the loader", async (page) => {
  await open(page, ".text\nmain: jal elsewhere\n");
  await page.keyboard.press("End");
  assert.deepEqual(await texts(page, ".patched"), []);
  await see(page, ".lists", "left for the loader");
});

pageTest("a source with errors shows the list that is never resolved", async (page) => {
  await open(page, "P START 0\n LDA NOWHERE\n END\n", "#line=3", 1);
  await see(page, ".lists", /NOWHERE.*0001.*never resolved/);
  await see(page, ".errors", "NOWHERE");
});

pageTest("a long list and patches that lie far apart stay on the screen", async (page) => {
  const labels = Array.from({ length: 60 }, (_, number) => `L${number} RESB 1\n`).join("");
  await open(
    page,
    `P START 0\n${` +J FAR\n BYTE C'${"A".repeat(30)}'\n BYTE C'${"B".repeat(30)}'\n`.repeat(12)}${labels}FAR RSUB\n END\n`,
    "#line=3",
  );
  await see(page, ".story", "… (30 bytes)");
  await page.keyboard.press("n");
  assert.equal(await page.locator(".box.patched").count(), 12);
  assert.equal(await page.locator(".memory .row:has(.patched)").count(), 12);
  assert.equal(await countInView(page, ".patched"), await page.locator(".patched").count());
  await inspect(page, "trace-long-list");
});

pageTest("a definition lights up the bytes, the box and the record of its patch", async (page) => {
  await open(page, COPY);
  await page.keyboard.press("n");
  assert.deepEqual(await texts(page, ".position"), ["Line 45"]);
  assert.deepEqual(await texts(page, ".memory .patched"), ["20", "24"]);
  assert.deepEqual(await texts(page, ".box.patched"), ["201C"]);
  assert.deepEqual(await texts(page, ".fixup"), ["↩ T^00201C^02^2024"]);
});

pageTest(
  "going back undoes exactly what going forward did",
  async (page) => {
    await open(page, COPY, "#line=40");
    const before = await texts(page, "section");
    await page.keyboard.press("End");
    assert.equal((await texts(page, ".records .row")).at(-1), "E^00200F");
    for (const key of ["Home", "n", "n", "p", "ArrowRight", "ArrowLeft", "ArrowLeft"])
      await page.keyboard.press(key);
    assert.deepEqual(await texts(page, "section"), before);
  },
  TALL,
);

pageTest(
  "the slider, a click and Space move through the source, and the link follows",
  async (page) => {
    await open(page, COPY);
    await page.getByRole("slider").fill("14");
    await page.waitForURL(/#line=10$/);
    await page.keyboard.press("Home");
    await page.waitForURL(/html$/);
    await page.locator(".source .row").nth(15).click();
    await page.getByRole("button", { name: "Back" }).click();
    await see(page, ".position", "Line 15");
    await page.keyboard.press(" ");
    await see(page, ".position", "Line 25");
  },
);

pageTest("source text stays text", async (page) => {
  const markup = `</script><img src=x onerror="document.title='run'"><!--`;
  await open(page, `P START 0\n BYTE C'<b>' . ${markup}\n END\n`, "#line=3");
  assert.equal((await texts(page, ".source .text"))[1], `BYTE C'<b>' . ${markup}`);
  assert.deepEqual(await texts(page, "img, b"), []);
});

pageTest("a MIPS word reads as a number", async (page) => {
  await open(page, ".text\nmain: addiu $t0, $t0, 1\n", "#line=2");
  await see(page, ".memory .row", /^00400000 +25080001 /);
});

pageTest("5,000 lines make a small page and few elements", async (page) => {
  const lines = Array.from(
    { length: 5000 },
    (_, line) => `L${line} J L${Math.min(line + 9, 4999)}\n`,
  );
  const path = await open(page, `P START 0\n${lines.join("")} END\n`, "#line=4000");
  assert.ok(statSync(path).size < 4e6);
  assert.deepEqual(await texts(page, ".source .now .text"), ["L3998 J L4007"]);
  assert.ok((await page.locator("*").count()) < 2000);
});

for (const [size, width, height] of [
  ["wide", 1280, 720],
  ["phone", 390, 1200],
] as const) {
  for (const colorScheme of ["light", "dark"] as const) {
    pageTest(
      `a ${size} ${colorScheme} screen shows all of a row of memory`,
      async (page) => {
        await open(page, COPY, "#line=125");
        assert.ok(
          await page
            .locator(".memory .rows")
            .evaluate((rows) => rows.scrollWidth <= rows.clientWidth),
        );
        await inspect(page, `trace-${size}-${colorScheme}`);
      },
      { viewport: { width, height }, colorScheme },
    );
  }
}

pageTest("the page of a source goes on into loading its records", async (page) => {
  await open(page, COPY);
  await page.getByRole("button", { name: "Load the records" }).click();
  await page.keyboard.press("n");
  await see(page, ".objects .now", "T^00201C^02^2024");
  await see(page, ".working .lines", "at 201C, 0000 is overwritten by 2024");
  assert.deepEqual(await texts(page, ".memory .patched"), ["20", "24"]);
});

pageTest("the linking loader shows a record, ESTAB and memory together", async (page) => {
  const path = join(folder, "linking.html");
  const files = ["programs/linking/main.asm", "programs/linking/plain.asm"];
  loadgo(["trace", ...files, "--at", "4000", "--format", "html", "-o", path]);
  await page.goto(pathToFileURL(path).href);
  await page.getByRole("button", { name: "Next patch" }).click();
  await see(page, ".estab .row", /PUT +4017/);
  await see(page, ".working .lines", "100000 becomes 104017");
  await inspect(page, "loading");
});

pageTest("the workbench's trace counts the errors that it does not list", async (page) => {
  await openWorkbench(page, { "p.asm": `P START 0\n${" LDA 1,2,3\n".repeat(23)} END P\n` });
  await showView(page, "Trace");
  await see(page, ".errors", "and 3 more errors");
});
