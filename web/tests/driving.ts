// Using a page as a person does. `CHROMIUM` names the browser, if it is not `chromium` on the
// search path.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { type Browser, type Page, chromium } from "playwright-core";

export const WORKBENCH = pathToFileURL(resolve("web/dist/loadgo.html")).href;

export const onPath = (name: string) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  });
}

/** Opens the workbench, and then drops these files on it. */
export async function openWorkbench(page: Page, files: Record<string, string> = {}): Promise<void> {
  await page.goto(WORKBENCH);
  await see(page, ".summary", "No errors");
  const given = Object.entries(files).map(([name, text]) => ({ name, text }));
  if (!given[0]) return;
  await drop(page, "body", given);
  await see(page, "[aria-current]", given[0].name);
}

export async function drop(
  page: Page,
  selector: string,
  files: ({ name: string; text: string } | { name: string; bytes: number[] })[],
): Promise<void> {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const file of files)
      transfer.items.add(
        new File(["text" in file ? file.text : new Uint8Array(file.bytes)], file.name),
      );
    return transfer;
  }, files);
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

/** Waits until an element with this text is shown. */
export function see(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  return page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();
}

/** The text of each element, with runs of blanks made one. */
export async function texts(page: Page, selector: string): Promise<string[]> {
  return (await page.locator(selector).allTextContents()).map((text) =>
    text.trim().replace(/\s+/g, " "),
  );
}

/** How many of these elements can be seen from end to end. */
export function countInView(page: Page, selector: string): Promise<number> {
  return page.evaluate(async (selector) => {
    // A panel that has a new size is drawn again in the next frame. That replaces its rows, so
    // they are found and measured in one step.
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const isInView = (part: Element) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const isAt = (x: number, y: number) => part.contains(document.elementFromPoint(x, y));
      return isAt(left + 2, top + 4) && isAt(right - 2, bottom - 4);
    };
    return [...document.querySelectorAll(selector)].filter(isInView).length;
  }, selector);
}

export const press = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).click();
export const showView = (page: Page, name: string) => page.getByRole("tab", { name }).click();

export async function openExample(page: Page, title: string): Promise<void> {
  await press(page, "Examples");
  await page.getByRole("dialog").getByRole("button", { name: title, exact: true }).click();
}

export async function openProject(page: Page, name: string): Promise<void> {
  await page.locator("header .project").click();
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
}
