// What is in view at 1280x720, and the trace and Explain in the workbench.

import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { countInView, openExample, openWorkbench, press, see, showView, texts } from "./driving.js";
import { inspect, loadgo, pageTest, read, savePicture } from "./support.js";

const fitsInWidth = (page: Page, selector: string) =>
  page.locator(selector).evaluate((part) => part.scrollWidth <= part.clientWidth);

pageTest("nothing of the first example or of its object program is cut off", async (page) => {
  await openWorkbench(page);
  assert.ok(await fitsInWidth(page, ".editor .cm-scroller"));
  for (const [view, records] of Object.entries({
    Listing: ".view:visible .rows",
    Records: ".view:visible .rows",
  })) {
    await showView(page, view);
    await see(page, ".view .row", "COPY");
    assert.ok(await fitsInWidth(page, records), view);
  }
  assert.ok(await fitsInWidth(page, ".editor .cm-scroller"));
  await showView(page, "Strategies");
  await see(page, ".strategies .row", "COPY");
  for (const column of [0, 1, 2])
    assert.ok(await fitsInWidth(page, `.strategies .rows >> nth=${column}`), `${column}`);
  await showView(page, "Trace");
  await see(page, ".view", "SYMTAB");
  assert.ok(await fitsInWidth(page, ".source .rows"));
  await page.keyboard.press("End");
  await see(page, ".records", "E^00200F");
  assert.equal(await countInView(page, ".records .row span"), 13);
  assert.equal(await countInView(page, ".symbols .entry"), 17);
});

pageTest("a text screen of 80 columns fits, also on a phone", async (page) => {
  const text = "P START 0\n LDA #65\n +STCH 47183\n +STCH 49103\nHALT J HALT\n END P\n";
  await openWorkbench(page, { "p.asm": text });
  await press(page, "Settings");
  await page.getByLabel("Screen", { exact: true }).fill("text");
  await press(page, "Close");
  await press(page, "Run");
  await see(page, ".screen pre", /A\s+A/);
  for (const width of [1280, 375]) {
    await page.setViewportSize({ width, height: 720 });
    assert.ok(await fitsInWidth(page, ".screen pre"), `${width}`);
    await savePicture(page, `text-screen-${width}`, true);
  }
});

pageTest("after an example is chosen, the keys step the trace to its patches", async (page) => {
  await openWorkbench(page);
  await showView(page, "Trace");
  await openExample(page, "Towers of Hanoi, with macros");
  await see(page, ".source", "Hanoi");
  await page.keyboard.press("ArrowRight");
  await see(page, ".position", /^Line 1$/);
  for (const key of "nn") await page.keyboard.press(key);
  await see(page, ".story", /16 fields are patched\.$/);
  assert.equal(await countInView(page, ".records .now .fixup"), 16);
  assert.equal(await countInView(page, ".box.patched"), 16);
  assert.equal(await countInView(page, ".memory .patched"), 32);

  await openExample(page, "Eight queens");
  await see(page, ".source", "queens");
  await page.keyboard.press("n");
  await see(page, ".story", "waits for an M record");
});

pageTest("the size of a pane and of the type can be changed, and is kept", async (page) => {
  await openWorkbench(page);
  const widthOfEditor = async () => (await page.locator(".editor").boundingBox())!.width;
  const before = await widthOfEditor();
  const bar = (await page.getByRole("separator").boundingBox())!;
  await page.mouse.move(bar.x + 2, 300);
  await page.mouse.down();
  await page.mouse.move(bar.x - 200, 300);
  await page.mouse.up();
  await page.reload();
  assert.ok(Math.abs(before - 200 - (await widthOfEditor())) < 3);

  await showView(page, "Trace");
  await see(page, ".source .row", "COPY");
  const heightOfRow = () =>
    page.evaluate(() => document.querySelector(".source .row")!.clientHeight);
  const usual = await heightOfRow();
  for (let times = 0; times < 2; times++) await press(page, "Larger");
  await press(page, "Next patch");
  assert.ok((await heightOfRow()) > 1.25 * usual);
  assert.ok(await fitsInWidth(page, ".memory .rows"));
  await inspect(page, "large-type");
});

pageTest("the trace shows the loader at work on records, and on two files", async (page) => {
  await openWorkbench(page, { "copy.obj": read("objects/fig2-18.obj") });
  await showView(page, "Trace");
  await press(page, "Next patch");
  await see(page, ".working .lines", "at 201C, 0000 is overwritten by 2024");
  await openExample(page, "Linking two files");
  await press(page, "Load the records");
  await press(page, "Next patch");
  await see(page, ".estab .row", /PUT +0017/);
  await inspect(page, "loader");
});

pageTest("Explain gives the working that the command gives", async (page) => {
  const rowsOf = (text: string) => text.trim().replace(/ +/g, " ").split(/\n ?/);
  await openWorkbench(page);
  await showView(page, "Explain");
  await page.getByLabel("Line", { exact: true }).fill("160");
  await see(page, ".explain .row:first-child", "Line 160");
  assert.deepEqual(
    await texts(page, ".explain .row"),
    rowsOf(loadgo(["explain", "programs/fig2-18.asm", "--line", "160"])),
  );
  await page.getByLabel("What to explain").selectOption("hex");
  await page.getByLabel("Instruction in hex", { exact: true }).fill("03C300");
  await page.getByLabel("Registers and memory").fill("B=6000 X=90 6390=00C303");
  await see(page, ".explain", "00C303 is loaded into A");
  await inspect(page, "explain");
});
