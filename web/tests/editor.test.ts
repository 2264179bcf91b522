import assert from "node:assert/strict";

import { openExample, openWorkbench, press, see, texts } from "./driving.js";
import { pageTest } from "./support.js";

const PROGRAM = "P START 0\nFIRST LDA COUNT\n RSUB\nCOUNT WORD 5\n END FIRST\n";

pageTest("it opens on Fig. 2.18, with each line's location and code", async (page) => {
  await openWorkbench(page);
  assert.deepEqual(await texts(page, "[aria-current]"), ["fig2-18.asm"]);
  assert.ok((await texts(page, ".codes .cm-gutterElement")).includes("200F141009"));
});

pageTest("only the left button and F9 set a breakpoint", async (page) => {
  await openWorkbench(page, { "p.asm": PROGRAM });
  const number = (line: string) => page.locator(".cm-lineNumbers").getByText(line, { exact: true });
  await number("2").click({ button: "right" });
  await number("3").click();
  assert.equal(await page.locator(".cm-gutterElement.breakpoint").count(), 1);
  await page.locator(".cm-line", { hasText: "FIRST LDA" }).click();
  await page.keyboard.press("F9");
  assert.equal(await page.locator(".cm-gutterElement.breakpoint").count(), 2);
});

pageTest("every example assembles", async (page) => {
  await openWorkbench(page);
  await press(page, "Examples");
  const titles = await texts(page, ".choices button");
  await press(page, "Close");
  for (const label of titles.reverse()) {
    await openExample(page, label);
    await press(page, "Step");
    await see(page, ".state", "Paused");
    await press(page, "Reset");
  }
});

pageTest("an error appears as it is typed, and its fix corrects it", async (page) => {
  await openWorkbench(page, { "p.asm": PROGRAM });
  await page.locator(".cm-line", { hasText: "RSUB" }).click();
  await page.keyboard.type("\nSTA CONUT");
  await see(page, ".problems li", /p\.asm:4.*CONUT/);
  assert.deepEqual(await texts(page, ".cm-lintRange-error"), ["CONUT"]);
  await page.locator(".fix").click();
  await see(page, ".summary", "No errors");
  await see(page, ".cm-line", "STA COUNT");
});

pageTest("a message that begins with a file's name keeps its small letter", async (page) => {
  await openWorkbench(page, { "far.asm": "P START 0\n CLEAR X\n LDA =1\n RESB 9000\n END P\n" });
  await see(page, ".problems li", /far\.asm assembles with “Dialect: SicTools”/);
  await see(page, ".problems li", /The target is/);
});

pageTest("a word explains its bits, and a label leads to its definition", async (page) => {
  await openWorkbench(page, { "p.asm": PROGRAM.replace("LDA", "+LDA") });
  await page.locator(".word-instruction", { hasText: "LDA" }).hover();
  await see(page, ".encoding", "03100007");
  assert.equal(
    (await texts(page, ".encoding .bits")).join(""),
    (0x03100007).toString(2).padStart(32, "0"),
  );
  await page.keyboard.press("Escape");
  await page.mouse.move(0, 0);
  await page.locator(".word-symbol", { hasText: "COUNT" }).click({ modifiers: ["Control"] });
  await page.waitForFunction(() => `${getSelection()}` === "COUNT");
  await page.keyboard.press("End");
  await page.keyboard.type("6");
  await see(page, ".cm-line", "WORD 56");
});

pageTest("labels complete, and Enter alone never changes a word", async (page) => {
  await openWorkbench(page, { "p.asm": PROGRAM });
  await page.locator(".cm-line", { hasText: "RSUB" }).click();
  await page.keyboard.type("\nSTA CO");
  await see(page, ".cm-tooltip-autocomplete", "COUNT");
  await page.keyboard.press("Enter");
  await see(page, ".cm-line", /STA CO$/);
});

pageTest("Enter goes to column 1, and Tab to the next field of the lines above", async (page) => {
  await openWorkbench(page, { "p.asm": "FIRST    LDA    FIRST   . one\n. A long remark.\n" });
  await see(page, ".word-comment", "remark");
  await page.locator(".editor .cm-content").press("Control+End");
  for (const field of ["STA", "FIRST\nLAST", "RSUB"]) {
    await page.keyboard.press("Tab");
    await page.keyboard.type(field);
  }
  assert.deepEqual((await page.locator(".editor .cm-line").allTextContents()).slice(2), [
    "         STA    FIRST",
    "LAST     RSUB",
  ]);
});

pageTest("a source for another dialect says which setting it needs", async (page) => {
  await openWorkbench(page, {
    "p.asm": "p START 0\n LDA #last/3\nhalt J halt\nlast BYTE C''\n END p\n",
  });
  await see(page, ".problems .info", /SicTools.*Settings/);
  await press(page, "Settings");
  await page.getByLabel("Dialect").selectOption("sictools");
  await see(page, ".summary", "No errors");
});
