// Uses the packaged extension as a student would, in code-server and Chromium.
// Both must be on the PATH. Usage: npm test -- BINARY [FOLDER-FOR-SCREENSHOTS]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium, type Page } from "playwright-core";

import { CodeServer } from "./code-server";

const PATIENCE_MS = 60_000;
/** A shell would do something else with this name. */
const SIC_NAME = "it's $(my) <b>.asm";
const SOURCES = {
  [SIC_NAME]: [
    "P       START   0",
    "        LDCH    TXET",
    "        WD      OUT",
    "        CLEAR   X",
    "HALT    J       HALT        that is all",
    "TEXT    BYTE    C'~'",
    "OUT     BYTE    X'01'",
    "        END     P",
  ],
  "double.s": [
    "main:   li      $a0, '?'    # ask for a number",
    "        li      $v0, 11",
    "        syscall",
    "        li      $v0, 5",
    "        syscall",
    "        addu    $a0, $v0, $v0",
    "        li      $v0, 1",
    "        syscall",
    "        li      $v0, 10",
    "        syscall",
  ],
};

const [binary, screenshots] = process.argv.slice(2).map((path) => resolve(path));
assert(binary, "Usage: npm test -- BINARY [FOLDER-FOR-SCREENSHOTS]");
const home = mkdtempSync(join(tmpdir(), "loadgo-"));
const folder = join(home, "my work");
const server = new CodeServer(home);

async function see(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText: text }).first().waitFor();
}

async function seeProblems(page: Page, errors: number): Promise<void> {
  await see(page, "[id='status.problems']", new RegExp(`^\\s*${String(errors)}\\s+0\\s*$`));
}

/** Picks a file by its name, or a command by `>` and its name. */
async function pick(page: Page, words: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(words);
  await page
    .locator(".quick-input-list .monaco-list-row", { hasText: words.replace(/^>/, "") })
    .first()
    .click();
}

async function moveTo(page: Page, line: number, column: number): Promise<void> {
  await page.keyboard.press("Control+g");
  await page.locator(".quick-input-box input").fill(`:${String(line)}:${String(column)}`);
  await see(page, ".quick-input-list", `line ${String(line)}`);
  await page.keyboard.press("Enter");
}

/** Each step goes on from where the last one ended. */
const steps: Record<string, (page: Page) => Promise<void>> = {
  async "a missing program is explained"(page) {
    await page.getByRole("treeitem", { name: SIC_NAME }).dblclick();
    await see(page, ".notification-toast", "give its full path in the setting loadgo.path");
  },
  async "the server starts when the setting is corrected"(page) {
    await pick(page, ">Notifications: Clear All Notifications");
    server.writeSettings({ "loadgo.path": binary });
    await seeProblems(page, 1);
    await page.locator(".squiggly-error").waitFor();
  },
  async "a quick fix corrects the label"(page) {
    await moveTo(page, 2, 18);
    await page.keyboard.press("Control+.");
    await see(page, ".action-widget", "TEXT");
    await page.keyboard.press("Enter");
    await seeProblems(page, 0);
  },
  async "hints and hover show the code"(page) {
    await see(page, ".view-line", /0000\s+532008/);
    await moveTo(page, 2, 10);
    await pick(page, ">Show or Focus Hover");
    await see(page, ".monaco-hover", "532008");
  },
  async "Run File saves the file and runs it"(page) {
    await pick(page, ">loadgo: Run File");
    await see(page, ".xterm-rows > div", /^~/);
    assert.match(readFileSync(join(folder, SIC_NAME), "utf8"), /LDCH +TEXT/);
  },
  async "Show Trace opens a page whose script works"(page) {
    await page.getByRole("button", { name: /^Show Trace/ }).click();
    await see(page, ".tab", `Trace of ${SIC_NAME}`);
    const trace = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await trace.getByText("that is all").first().waitFor();
    const before = await trace.locator("body").innerText();
    await trace.getByRole("button", { name: /next/i }).first().click();
    assert.notEqual(await trace.locator("body").innerText(), before);
  },
  async "the machine comes from the settings"(page) {
    await pick(page, ">View: Close Editor");
    server.writeSettings({ "loadgo.path": binary, "loadgo.machine": "sic" });
    await seeProblems(page, 1);
    await pick(page, ">loadgo: Run File");
    await see(page, ".xterm-rows", "error[");
    server.writeSettings({ "loadgo.path": binary });
    await seeProblems(page, 0);
  },
  async "a MIPS program reads what is typed"(page) {
    await page.getByRole("treeitem", { name: "double.s" }).dblclick();
    await see(page, ".view-line", /00400008\s+0000000C/);
    await pick(page, ">loadgo: Run File");
    await see(page, ".xterm-rows > div", /^\?/);
    await page.keyboard.type("1234\n");
    await see(page, ".xterm-rows", "2468");
  },
};

async function takeSteps(page: Page): Promise<void> {
  for (const [index, [name, step]] of Object.entries(steps).entries()) {
    try {
      await step(page);
    } finally {
      const path = screenshots && join(screenshots, `${String(index)}.png`);
      if (path) await page.screenshot({ path, animations: "disabled" });
    }
    console.log(`ok ${name}`);
  }
}

async function main(): Promise<void> {
  mkdirSync(folder);
  for (const [name, lines] of Object.entries(SOURCES)) {
    writeFileSync(join(folder, name), lines.join("\n") + "\n");
  }
  server.writeSettings({ "loadgo.path": join(home, "missing") });
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const address = await server.start(resolve("loadgo.vsix"));
    const page = await browser.newPage({ viewport: { width: 1500, height: 850 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await takeSteps(page);
  } finally {
    await browser.close();
    await server.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
