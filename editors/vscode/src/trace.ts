// Shows the page that `loadgo trace` writes, beside the source.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename } from "node:path";
import { type Uri, ViewColumn, type WebviewPanel, window } from "vscode";

import { languageFlags, program } from "./settings";

const MAX_PAGE_BYTES = 256 << 20;
/** The page has all that it needs inside it, so it may load nothing. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

let panel: WebviewPanel | undefined;

function tracePage(source: Uri): Promise<string> {
  const words = ["trace", "--format=html", ...languageFlags(), source.fsPath];
  const options = { cwd: homedir(), maxBuffer: MAX_PAGE_BYTES };
  return new Promise((resolve, reject) => {
    execFile(program(), words, options, (failure, page, errors) => {
      // Status 1 means that the source has errors. Its page shows them.
      if (!failure || (failure.code === 1 && page)) resolve(page);
      else reject(new Error(errors || failure.message));
    });
  });
}

export async function showTrace(source: Uri): Promise<void> {
  const page = await tracePage(source);
  if (!panel) {
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
    panel = window.createWebviewPanel("loadgo.trace", "Trace", ViewColumn.Beside, options);
    panel.onDidDispose(() => (panel = undefined));
  }
  panel.title = `Trace of ${basename(source.fsPath)}`;
  const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
  panel.webview.html = page.replace("<head>", `<head>${policy}`);
  panel.reveal();
}
