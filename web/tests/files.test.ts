import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";

import type { Page } from "playwright-core";

import {
  WORKBENCH,
  drop,
  openExample,
  openWorkbench,
  press,
  see,
  showView,
  texts,
} from "./driving.js";
import { browser, downloaded, pageTest, read } from "./support.js";

const linkTo = (json: string) => `${WORKBENCH}#v1=${deflateSync(json).toString("base64url")}`;

async function typeAtTheTop(page: Page, text: string): Promise<void> {
  await page.locator(".editor .cm-line").first().click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type(text);
}

/** The frozen samples hold two files and a load address. */
async function seeFrozenSample(page: Page): Promise<void> {
  await see(page, "[aria-current]", "caller.asm");
  await see(page, ".cm-line", "Grüße");
  await showView(page, "Linking");
  await see(page, ".grid tr", /CALLER\s*4000/);
  await showView(page, "Run");
  await press(page, "Run");
  await see(page, ".output", "!");
}

pageTest("a saved workspace of version 1 opens", async (page) => {
  await openWorkbench(page);
  await drop(page, "body", [{ name: "saved.json", text: read("tests/frozen/workspace.json") }]);
  await seeFrozenSample(page);
});

pageTest("a link of version 1 opens", async (page) => {
  await page.goto(WORKBENCH + read("tests/frozen/workspace.link").trim());
  await seeFrozenSample(page);
  assert.equal(page.url(), WORKBENCH);
});

pageTest("what a browser has kept with version 1 opens", async (page) => {
  await openWorkbench(page);
  await page.evaluate(
    (kept) => Object.assign(localStorage, kept),
    JSON.parse(read("tests/frozen/workspace-storage.json")),
  );
  await page.reload();
  await seeFrozenSample(page);
  await press(page, "Files");
  await see(page, "dialog", "old.asm");
});

pageTest("edits outlive a reload, and reach another tab", async (page) => {
  await openWorkbench(page);
  const other = await page.context().newPage();
  await openWorkbench(other);
  await typeAtTheTop(page, ". mine\n");
  await see(other, ".cm-line", ". mine");
  await page.reload();
  await see(page, ".cm-line", ". mine");
});

pageTest("a file that is replaced or closed can be reopened", async (page) => {
  await openWorkbench(page, { "hello.asm": ". first", "b.asm": ". second" });
  await openExample(page, "Hello, world");
  await see(page, ".messages", "Your earlier hello.asm is kept");
  await press(page, "b.asm");
  await press(page, "Close b.asm");
  await page.reload();
  for (const text of [". second", ". first"]) {
    await press(page, "Files");
    await page.getByRole("button", { name: "Reopen" }).first().click();
    await see(page, ".cm-line", text);
  }
  await see(page, "[aria-current]", "hello-2.asm");
});

pageTest("a full browser says that it is not keeping the files", async (page) => {
  await openWorkbench(page, { "large.txt": "1234567\n".repeat(700_000) });
  await see(page, ".unsaved", "not keeping");
});

pageTest("a link and a saved workspace carry a program to another browser", async (page) => {
  await openWorkbench(page);
  await openExample(page, "Linking two files");
  await press(page, "Save");
  const saved = await downloaded(page, "Download all files and settings");
  const link = await page.getByLabel("The link").inputValue();
  const other = await browser.newPage();
  await other.goto(link);
  await press(other, "Run");
  await see(other, ".output", "ok");
  assert.deepEqual(await texts(other, ".files button"), ["main.asm", "×", "plain.asm", "+"]);
  await drop(other, "body", [{ name: "saved.json", text: saved }]);
  await see(other, ".files button", "fig2-18.asm");
  await other.close();
});

pageTest("a file with Windows line ends or in UTF-16 opens as text", async (page) => {
  await openWorkbench(page);
  const text = "\ufeff" + read("programs/hello.asm").replaceAll("\n", "\r\n");
  await drop(page, "body", [{ name: "h.asm", bytes: [...Buffer.from(text, "utf16le")] }]);
  await see(page, "[aria-current]", "h.asm");
  await press(page, "Run");
  await see(page, ".output", "Hello, world");
});

for (const [what, link, message] of [
  [
    "is cut short",
    WORKBENCH + read("tests/frozen/workspace.link").slice(0, 99),
    "damaged or incomplete",
  ],
  [
    "has no files",
    linkTo('{"format":"loadgo-workspace","version":1,"files":[7]}'),
    "damaged or incomplete",
  ],
  ["is too large", linkTo(" ".repeat(9 << 20)), "more than 8 MiB"],
  ["is from a later version", `${WORKBENCH}#v2=AAAA`, "newer loadgo"],
] as const) {
  pageTest(`a link that ${what} is refused`, async (page) => {
    await page.goto(link);
    await see(page, ".messages", message);
    await see(page, "[aria-current]", "fig2-18.asm");
  });
}

pageTest("the text of a link stays text in every view", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `.data\nm: .asciiz "${markup}"\n.text\nmain: la $a0, m # ${markup}\nli $v0, 4\nsyscall\njr $ra\n`;
  await page.goto(
    linkTo(
      JSON.stringify({
        format: "loadgo-workspace",
        version: 1,
        files: [{ name: markup, text }],
        settings: { machine: markup },
      }),
    ),
  );
  await press(page, "Run");
  await see(page, ".output", markup);
  for (const view of ["Trace", "Listing", "Linking", "Check"]) {
    await showView(page, view);
    await see(page, ".view", markup);
  }
  assert.equal(await page.locator("img[onerror]").count(), 0);
});
