// Starts code-server, which is VS Code in a browser, with the packaged extension in it.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** These keep welcome pages and tips from covering the editor. */
const QUIET = {
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class CodeServer {
  #process?: ChildProcess;

  /** All that code-server writes goes into the folder `home`. */
  constructor(private readonly home: string) {}

  /** In a browser, a setting such as `loadgo.path` counts only in the machine's file. */
  writeSettings(settings: object, owner: "Machine" | "User" = "Machine"): void {
    const folder = join(this.home, "data", owner);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  }

  /** Returns the address of the editor's page. */
  async start(extension: string): Promise<string> {
    this.writeSettings(QUIET, "User");
    const places = [
      `--user-data-dir=${join(this.home, "data")}`,
      `--extensions-dir=${join(this.home, "extensions")}`,
      `--config=${join(this.home, "config.yaml")}`,
    ];
    // An empty gallery keeps code-server from asking the internet about extensions.
    const env = { ...process.env, HOME: this.home, EXTENSIONS_GALLERY: "{}" };
    execFileSync("code-server", [...places, "--install-extension", extension], { env });
    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-workspace-trust"];
    const offline = ["--disable-telemetry", "--disable-update-check"];
    // code-server is several processes. In a group of their own, they can be ended together.
    const server = spawn("code-server", [...places, ...flags, ...offline], { env, detached: true });
    this.#process = server;
    for await (const line of createInterface(server.stdout)) {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) return address;
    }
    throw new Error("code-server ended before it was ready.");
  }

  async stop(): Promise<void> {
    if (!this.#process?.pid || this.#process.exitCode !== null) return;
    process.kill(-this.#process.pid);
    await once(this.#process, "exit");
  }
}
