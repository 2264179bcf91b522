// Drives headless Chromium through its DevTools pipe. CHROMIUM names the program, if it is not
// `chromium`.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
  "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
  // Chromium refuses to start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** A reply has an id, and an event has a method. */
interface Message {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: { exceptionDetails?: unknown; request?: { url: string } };
}

interface Evaluation<T> {
  result: { value: T; description?: string };
  exceptionDetails?: unknown;
}

export interface Screen {
  width?: number;
  height?: number;
  scheme?: string;
  scripts?: boolean;
}

export class Browser {
  #child: ChildProcess;
  #session?: string;
  #replies = new Map<number | undefined, (reply: Message) => void>();
  #nextId = 0;
  #onLoad?: () => void;
  /** Uncaught exceptions, and the addresses that were requested, since the page was opened. */
  errors: unknown[] = [];
  requests: unknown[] = [];

  static async start(profile: string): Promise<Browser> {
    const browser = new Browser(profile);
    const target = await browser.#send<object>("Target.createTarget", { url: "about:blank" });
    const attached = await browser.#send<{ sessionId: string }>("Target.attachToTarget", {
      ...target,
      flatten: true,
    });
    browser.#session = attached.sessionId;
    for (const domain of ["Page", "Runtime", "Network"]) await browser.#send(`${domain}.enable`);
    return browser;
  }

  private constructor(profile: string) {
    const program = process.env.CHROMIUM ?? "chromium";
    this.#child = spawn(program, [...FLAGS, `--user-data-dir=${profile}`], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let unread = "";
    (this.#child.stdio[4] as Readable).setEncoding("utf8").on("data", (text: string) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop() ?? "";
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
  }

  #receive(message: Message): void {
    const { id, method, params } = message;
    this.#replies.get(id)?.(message);
    if (method === "Page.loadEventFired") this.#onLoad?.();
    if (method === "Runtime.exceptionThrown") this.errors.push(params?.exceptionDetails);
    if (method === "Network.requestWillBeSent") this.requests.push(params?.request?.url);
  }

  #send<T>(method: string, params: object = {}): Promise<T> {
    const id = this.#nextId++;
    const command = JSON.stringify({ id, method, params, sessionId: this.#session });
    (this.#child.stdio[3] as Writable).write(`${command}\0`);
    return new Promise((resolve, reject) => {
      this.#replies.set(id, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result as T),
      );
    });
  }

  async #navigate(url: string): Promise<void> {
    const loaded = new Promise<void>((resolve) => (this.#onLoad = resolve));
    await this.#send("Page.navigate", { url });
    await loaded;
  }

  async open(url: string, screen: Screen = {}): Promise<void> {
    const { width = 1400, height = 800, scheme = "light", scripts = true } = screen;
    // A change of fragment alone would not load the page afresh.
    await this.#navigate("about:blank");
    const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
    await this.#send("Emulation.setDeviceMetricsOverride", metrics);
    const features = [{ name: "prefers-color-scheme", value: scheme }];
    await this.#send("Emulation.setEmulatedMedia", { features });
    await this.#send("Emulation.setScriptExecutionDisabled", { value: !scripts });
    this.errors = [];
    this.requests = [];
    await this.#navigate(url);
  }

  async evaluate<T>(expression: string): Promise<T> {
    const { result, exceptionDetails } = await this.#send<Evaluation<T>>("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** The text of each element that matches, with runs of blanks made one. */
  texts(selector: string): Promise<string[]> {
    return this.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
      .map((element) => element.textContent.trim().replace(/\\s+/g, " "))`);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.#send("Input.dispatchKeyEvent", { type: "keyDown", key });
  }

  /** Types into the element that has the focus. */
  async type(text: string): Promise<void> {
    await this.#send("Input.insertText", { text });
  }

  /** Presses a key whose effect comes from the browser itself, and not from a script. */
  async pressSpecial(key: "Tab" | "Enter"): Promise<void> {
    const [windowsVirtualKeyCode, text] = key === "Tab" ? [9, ""] : [13, "\r"];
    for (const type of ["keyDown", "keyUp"]) {
      await this.#send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode, text });
    }
  }

  /** Clicks with the mouse, so an element that is hidden or covered gets nothing. */
  async click(selector: string): Promise<void> {
    const middle = await this.evaluate<object>(`{
      const element = document.querySelector(${JSON.stringify(selector)});
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      ({ x: x + width / 2, y: y + height / 2 });
    }`);
    const click = { ...middle, button: "left", clickCount: 1 };
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.#send("Input.dispatchMouseEvent", { type, ...click });
    }
  }

  /** A PDF without background graphics, which is how browsers print unless told otherwise. */
  async print(): Promise<Buffer> {
    const options = { printBackground: false };
    const { data } = await this.#send<{ data: string }>("Page.printToPDF", options);
    return Buffer.from(data, "base64");
  }

  async screenshot(): Promise<Buffer> {
    const { data } = await this.#send<{ data: string }>("Page.captureScreenshot");
    return Buffer.from(data, "base64");
  }

  async close(): Promise<void> {
    this.#session = undefined;
    void this.#send("Browser.close");
    await once(this.#child, "exit");
  }
}
