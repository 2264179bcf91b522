import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { WORKBENCH, drop, openWorkbench, press, see, showView, texts } from "./driving.js";
import { inspect, pageTest, printedText } from "./support.js";

async function answer(page: Page, label: RegExp, text: string): Promise<void> {
  await page.getByLabel(label).first().fill(text);
  await page.keyboard.press("Enter");
}

pageTest("a wrong answer is told its field, then its working, and is kept", async (page) => {
  await openWorkbench(page);
  await showView(page, "Practice");
  await answer(page, /STCH/, "54100F");
  await see(page, ".wrong", "The field x is wrong");
  assert.doesNotMatch(await page.locator("main").innerText(), /54900F|141009/);
  await press(page, "Show the working");
  await see(page, ".working", /indexed: X is added.*54900F/s);
  await answer(page, /STCH/, "54 90 0f");
  await see(page, "[role=status]", "1 of 40 right");
  // This answer is only half typed.
  await page.getByLabel(/STL/).fill("1410");
  await page.reload();
  await see(page, "[role=status]", "1 of 40 right");
  assert.equal(await page.getByLabel(/STL/).inputValue(), "1410");
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Start again");
  await see(page, "[role=status]", "0 of 40 right");
});

pageTest("a link gives its problem, and the printed key is right for it", async (page) => {
  await openWorkbench(page);
  await showView(page, "Practice");
  await page.getByLabel("Kind of problem").selectOption("Fix-ups of one pass");
  await press(page, "New problem");
  await see(page, ".given", "TEST");
  const given = await texts(page, ".given");
  await press(page, "Link");
  const link = await page.getByLabel("The link").inputValue();
  assert.match(link, /#practice=fixups-sic-\d+$/);
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await see(page, ".given", "TEST");
  assert.deepEqual(await texts(page, ".given"), given);

  await press(page, "Print");
  await page.getByRole("spinbutton", { name: "Problems" }).fill("3");
  await press(page, "Print the problems");
  await page.locator(".paper section >> nth=2").waitFor({ state: "attached" });
  assert.doesNotMatch(await printedText(page), /T\^001|New problem/);
  await press(page, "Print the key");
  await page.locator(".paper h2:has-text('Key to 3.')").waitFor({ state: "attached" });
  const key = await texts(page, ".paper section:first-child td + td");
  await press(page, "Close");
  for (const [index, text] of key.entries())
    await page.locator(".exercise input").nth(index).fill(text);
  await page.keyboard.press("Enter");
  await see(page, "[role=status]", `${key.length} of ${key.length} right`);
});

pageTest("each tab keeps its own problem", async (page) => {
  await page.goto(`${WORKBENCH}#practice=fixups-sic-7`);
  await see(page, ".given", "TEST");
  const other = await page.context().newPage();
  await other.goto(`${WORKBENCH}#practice=linking-xe-7`);
  await see(other, ".given", "PROGA");
  await page.bringToFront();
  await showView(page, "Grade");
  await showView(page, "Practice");
  await page.waitForURL(/#practice=/);
  assert.match(page.url(), /fixups-sic-7$/);
});

/** This is how a project keeps answers. Later releases must still find them. */
const SAVED_ANSWERS = `{"format": "loadgo-workspace", "version": 2, "projects": [{
  "files": [{"name": "p.asm", "text": "P START 1000\\nGO LDA N\\nN WORD 5\\n END GO\\n"}],
  "data": {
    "practice": {"name": "fixups-sic-7"},
    "answers to fixups-sic-7": {"LABH: Fix-up list of LABH #1": "1001, 1013"},
    "answers to code of p.asm": {"Object code: N WORD 5 #1": "000005"}
  }
}]}`;

pageTest("the answers in a saved project are found again", async (page) => {
  await openWorkbench(page);
  await drop(page, "body", [{ name: "mine.loadgo.json", text: SAVED_ANSWERS }]);
  await see(page, "[aria-current]", "p.asm");
  await showView(page, "Practice");
  await see(page, "[role=status]", "1 of 6 right");
  await page.getByLabel("Program", { exact: true }).selectOption("p.asm");
  await see(page, "[role=status]", "0 of 2 right");
  await page.getByLabel("Kind of problem").selectOption("Object code");
  await see(page, "[role=status]", "1 of 2 right");
});

pageTest("a link that names no problem says so, and a new one can be made", async (page) => {
  await page.goto(`${WORKBENCH}#practice=linking-mips-x`);
  await see(page, ".notices", "There is no problem called linking-mips-x");
  await press(page, "New problem");
  await see(page, ".exercises", "ESTAB");
});

for (const [name, options] of Object.entries({
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 844 } },
} as const)) {
  pageTest(
    `nothing of a problem is cut off: ${name}`,
    async (page) => {
      for (const [problem, first] of Object.entries({
        "code-mips-7": ".text",
        "fixups-xe-7": "TEST",
        "targets-xe-7": "Address",
        "linking-xe-7": "PROGA",
      })) {
        await page.goto(`${WORKBENCH}#practice=${problem}`);
        await see(page, ".given", first);
        await page.locator(".exercise input").nth(1).fill("123456");
        await page.keyboard.press("Enter");
        await press(page, "Show the working");
        const cutOff = await page.evaluate(() =>
          [...document.querySelectorAll(".worksheet :is(div, span, pre)")]
            .filter((it) => it.clientWidth > 0 && it.scrollWidth > it.clientWidth)
            .map((it) => it.textContent),
        );
        assert.deepEqual(cutOff, []);
        await inspect(page, `${name}-${problem}`);
      }
    },
    options,
  );
}

pageTest(
  "a verdict stays on one line on a small phone",
  async (page) => {
    await openWorkbench(page);
    await showView(page, "Practice");
    await answer(page, /STCH/, "54900F");
    const verdict = page.locator(".right .verdict");
    assert.ok(await verdict.evaluate((it) => it.scrollWidth <= it.clientWidth));
    assert.ok((await verdict.boundingBox())!.height < 24);
  },
  { viewport: { width: 375, height: 667 } },
);

pageTest("the answers stay with their statements when one is inserted", async (page) => {
  await openWorkbench(page);
  await drop(page, "body", [{ name: "mine.loadgo.json", text: SAVED_ANSWERS }]);
  await see(page, "[aria-current]", "p.asm");
  await showView(page, "Practice");
  await page.getByLabel("Program", { exact: true }).selectOption("p.asm");
  await page.getByLabel("Kind of problem").selectOption("Object code");
  await see(page, "[role=status]", "1 of 2 right");
  await answer(page, /GO LDA N/, "001003");
  await showView(page, "Run");
  await page.locator(".cm-content").first().click();
  for (const key of ["Control+Home", "ArrowDown"]) await page.keyboard.press(key);
  await page.keyboard.insertText(" LDX N\n");
  await showView(page, "Practice");
  // The kept answer for LDA is wrong now, because N has moved.
  await see(page, "[role=status]", "1 of 3 right");
  const fields = await page.locator(".exercise input").all();
  assert.deepEqual(await Promise.all(fields.map((it) => it.inputValue())), [
    "",
    "001003",
    "000005",
  ]);
});
