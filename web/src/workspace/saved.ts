// Saved workspaces and links. Users keep these, so each version must open in every later release.
// docs/formats.md describes both.

import { fromBase64, toBase64 } from "../bytes.js";
import { pageAddress } from "../dom.js";
import { Refusal } from "../library/library.js";
import { Contents } from "./contents.js";
import { type Bundle, readBreakpoints } from "./project.js";
import { readSettings } from "./settings.js";
import { parsed } from "./storage.js";

const FORMAT = "loadgo-workspace";
const VERSION = 2;
const LONGEST_NAME = 255;
export const MOST_FILES = 500;
const MOST_PROJECTS = 2000;
/** The limit of a file, and of what a link holds. */
export const MOST_BYTES = 8 << 20;
export const MOST_SAVED_BYTES = 256 << 20;
/** Firefox opens no address that is much longer. */
const LONGEST_LINK = 1_000_000;

export function toJson(bundles: Bundle[]): string {
  const list = (files: Map<string, Contents>) =>
    [...files].map(([name, contents]) => ({ name, ...contents.toJSON() }));
  const projects = bundles.map(({ name, files, closed, active, settings, breakpoints, data }) => ({
    name,
    files: list(files),
    closed: list(closed),
    active,
    settings,
    breakpoints,
    data: Object.fromEntries(data),
  }));
  return `${JSON.stringify({ format: FORMAT, version: VERSION, projects }, null, 1)}\n`;
}

export function isSavedWorkspace(text: string): boolean {
  return text.trimStart().startsWith("{") && text.includes(`"${FORMAT}"`);
}

export function isFileName(name: unknown): name is string {
  return typeof name === "string" && name.length <= LONGEST_NAME && /^[^\p{Cc}/\\]+$/u.test(name);
}

const damaged = (what: string) =>
  Refusal.saying(`this ${what} is damaged or incomplete`, "ask for the whole of it again");
const tooNew = (what: string) =>
  Refusal.saying(`this ${what} comes from a newer loadgo`, "open it in the newer page");
const tooMany = (what: string, limit: string) =>
  Refusal.saying(`this ${what} has more than ${limit}`, "ask for a smaller one");

function readFiles(stored: unknown, what: string): Map<string, Contents> {
  if (!Array.isArray(stored)) throw damaged(what);
  const files = new Map<string, Contents>();
  for (const file of stored) {
    const contents = Contents.read(file);
    if (!contents || !isFileName(file.name)) throw damaged(what);
    files.set(file.name, contents);
  }
  return files;
}

function readProject(stored: unknown, what: string): Bundle {
  const { name, files: list, closed = [], active, settings, breakpoints, data } = Object(stored);
  const files = readFiles(list, what);
  const [first] = files.keys();
  if (first === undefined) throw damaged(what);
  if (files.size > MOST_FILES) throw tooMany(what, `${MOST_FILES} files in a project`);
  const shown = files.has(active) ? active : first;
  return {
    name: typeof name === "string" && name.trim() ? name.slice(0, LONGEST_NAME) : shown,
    files,
    closed: readFiles(closed, what),
    active: shown,
    settings: readSettings(settings),
    breakpoints: readBreakpoints(breakpoints),
    data: new Map(typeof data === "object" ? Object.entries(data ?? {}) : []),
  };
}

export function fromJson(text: string, what = "workspace"): Bundle[] {
  const saved = Object(parsed(text));
  if (saved.format !== FORMAT) throw damaged(what);
  if (Number(saved.version) > VERSION) throw tooNew(what);
  // Version 1 is one project, with no name.
  const projects: unknown = saved.projects ?? [saved];
  if (!Array.isArray(projects) || projects.length === 0) throw damaged(what);
  if (projects.length > MOST_PROJECTS) throw tooMany(what, `${MOST_PROJECTS} projects`);
  return projects.map((project) => readProject(project, what));
}

/** A link is for other people, so it leaves out the user's answers and closed files. */
export async function toLink(bundle: Bundle): Promise<string> {
  const json = new Blob([toJson([{ ...bundle, closed: new Map(), data: new Map() }])]);
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const text = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  const fragment = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // A browser never sends the part from `#` on to a server.
  const link = `${pageAddress()}#v${VERSION}=${fragment}`;
  if (link.length > LONGEST_LINK || json.size > MOST_BYTES) {
    throw Refusal.saying(
      "this project is too large for a link that a browser can open",
      "download the project, and send that file",
    );
  }
  return link;
}

/** It gives no project for a fragment that is not one of these links. */
export async function fromFragment(fragment: string): Promise<Bundle[]> {
  const [, version, text = ""] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (version === undefined) return [];
  if (Number(version) > VERSION) throw tooNew("link");
  // A short link could unpack to gigabytes, so the bytes are counted as they come.
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  let json: string;
  try {
    const packed = new Blob([fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
    json = await new Response(
      packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw size > MOST_BYTES ? tooLarge("this link") : damaged("link");
  }
  return fromJson(json, "link");
}

export function tooLarge(what: string, limit = MOST_BYTES): Refusal {
  return Refusal.saying(
    `${what} holds more than ${limit >> 20} MiB`,
    "use the `loadgo` command for such large files",
  );
}
