import assert from "node:assert/strict";
import { join } from "node:path";

import { drop, openExample, openWorkbench, press, see, showView, texts } from "./driving.js";
import { downloaded, folder, inspect, loadgo, pageTest, read } from "./support.js";

const COPY = "programs/fig2-18.asm";
const WRONG = "programs/class/submissions/lost-index-bit/copy.obj";

pageTest("the records are the command's, and their columns explain themselves", async (page) => {
  await openWorkbench(page);
  await showView(page, "Records");
  assert.equal(await downloaded(page, "Download"), loadgo(["asm", COPY]));
  await page.locator(".column", { hasText: "00107A" }).hover();
  await see(page, ".meaning", "4218 bytes");
  await page.getByLabel("Assembler", { exact: true }).selectOption("Two passes");
  assert.equal(await downloaded(page, "Download"), loadgo(["asm", COPY, "--two-pass"]));
});

pageTest("the strategies load one program, and the fix-up records are marked", async (page) => {
  await openWorkbench(page);
  await showView(page, "Strategies");
  await see(page, ".good", "All three load the same program");
  await see(page, ".own", "T^00201C^02^2024");
  const { strategies } = JSON.parse(loadgo(["compare", COPY, "--format", "json"]));
  assert.deepEqual(
    await texts(page, "dt:text('Bytes written') + dd"),
    strategies.map((it: { bytes_written: number }) => `${it.bytes_written}`),
  );
});

pageTest("linking shows the arithmetic at the chosen address", async (page) => {
  await openWorkbench(page);
  await openExample(page, "Linking two files");
  await showView(page, "Linking");
  await page.getByLabel("Load address").fill("4000");
  await see(page, ".grid tr", /M 4004.*00000 \+ PUT \(4017\).*= 04017/);
});

pageTest("Fig. 2.1 opens as the book's two-pass program", async (page) => {
  await openWorkbench(page);
  await openExample(page, "Fig. 2.1: two-pass COPY");
  await showView(page, "Records");
  const twoPasses = loadgo(["asm", "programs/fig2-1.asm", "--two-pass"]);
  assert.equal(await downloaded(page, "Download"), twoPasses);
});

pageTest("the wrong digit is marked and shown, and so is its statement", async (page) => {
  await openWorkbench(page);
  await showView(page, "Check");
  await drop(page, ".pasted", [{ name: "mine.obj", text: "\n".repeat(40) + read(WRONG) }]);
  await see(page, ".evidence", /index-bit at 2052/);
  await see(page, ".editor .line-finding", "STCH");
  await see(page, ".pasted .line-finding", "54100F");
  assert.deepEqual(await texts(page, ".wrong-digit"), ["1"]);
  await page.waitForFunction(() => {
    const digit = document.querySelector(".wrong-digit")!;
    const { x, y } = digit.getBoundingClientRect();
    return document.elementFromPoint(x + 2, y + 5) === digit;
  });
  await drop(page, ".pasted", [{ name: "two.obj", text: read(WRONG).replace("50900F", "50100F") }]);
  await see(page, ".evidence dd", /^206B: .*LDCH +BUFFER,X: 50100F, not 50900F$/);
  const listing = loadgo(["asm", COPY, "-o", join(folder, "copy.obj"), "--listing", "-"]);
  await drop(page, ".pasted", [{ name: "mine.lst", text: listing }]);
  await see(page, ".good", "This is right");
  assert.deepEqual(await texts(page, ".line-finding, .wrong-digit"), []);
});

pageTest("the kind of check is kept with its project, and so is the text", async (page) => {
  await openWorkbench(page, { "p.asm": "P START 1000\nGO LDA N\nM WORD 1\nN WORD 5\n END GO\n" });
  await showView(page, "Check");
  await page.getByLabel("What you have pasted").selectOption("A symbol table");
  await drop(page, ".pasted", [{ name: "mine.txt", text: "GO 1000\nM 1003\n" }]);
  await see(page, ".evidence", "missing-symbol");
  await page.reload();
  await see(page, ".evidence", "missing-symbol");
  await page.locator(".lacks-something").waitFor();
  await openExample(page, "Hello, world");
  await see(page, ".note", "Give hello.asm");
  assert.equal(await page.getByLabel("What you have pasted").inputValue(), "records");
});

for (const [name, options] of Object.entries({
  light: {},
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 800 } },
} as const)) {
  pageTest(
    `every view is accessible and fits: ${name}`,
    async (page) => {
      const look = (view: string) => inspect(page, `${name}-${view}`);
      await openWorkbench(page);
      await look("start");
      for (const [view, text] of Object.entries({
        Trace: "SYMTAB",
        Strategies: "Lines read",
        Listing: "COPY",
        Records: "00107A",
      })) {
        await showView(page, view);
        await see(page, ".view", text);
        if (view === "Trace") for (const key of "nnnn") await page.keyboard.press(key);
        await look(view);
      }
      await showView(page, "Check");
      await drop(page, ".pasted", [{ name: "mine.obj", text: read(WRONG) }]);
      await see(page, ".evidence", "54900F");
      await look("Check");
      await openExample(page, "Linking two files");
      await showView(page, "Linking");
      await see(page, ".view", "Load map");
      await look("Linking");
      await openExample(page, "Eight queens");
      await showView(page, "Run");
      for (let steps = 0; steps < 12; steps++) {
        await press(page, "Step");
        await see(page, ".state", `Paused. ${steps} instruction`);
      }
      await look("Run");
      for (const dialog of ["Save", "Files", "Settings", "Help"]) {
        await press(page, dialog);
        await see(page, "dialog", "Close");
        await look(dialog);
        await press(page, "Close");
      }
    },
    options,
  );
}
