// Opens what the user gives: files, saved workspaces and links.

import { element, pageAddress } from "./dom.js";
import { type Library, Refusal } from "./library/library.js";
import type { Attachment } from "./library/questions.js";
import { say } from "./messages.js";
import { Contents } from "./workspace/contents.js";
import { exampleBundles } from "./workspace/examples.js";
import { holds, newBundle } from "./workspace/project.js";
import {
  MOST_BYTES,
  MOST_FILES,
  MOST_SAVED_BYTES,
  fromFragment,
  fromJson,
  isFileName,
  isSavedWorkspace,
  tooLarge,
} from "./workspace/saved.js";
import type { Workspace } from "./workspace/workspace.js";

/** Lets the user choose files. */
export function chooseFiles(onChosen: (files: File[]) => void): void {
  const input = element("input", { type: "file", multiple: true });
  input.addEventListener("change", () => onChosen([...(input.files ?? [])]));
  input.click();
}

export function acceptDrops(target: HTMLElement, onDrop: (files: File[]) => void): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    target.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      target.classList.toggle("dropping", type === "dragover");
      if (type === "drop") onDrop([...event.dataTransfer.files]);
    });
  }
}

export async function bytesOf(file: File): Promise<Attachment> {
  const bytes = await file.arrayBuffer().catch(() => {
    throw Refusal.saying(
      `${file.name} cannot be read`,
      "if it is a folder, give its files or a zip of it; if it has changed, give it again",
    );
  });
  return { name: file.name, bytes };
}

/** The library turns bytes into text, so the page reads a file exactly as the command does. */
export async function readText(library: Library, file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw tooLarge(file.name);
  return library.ask("decode", {}, [await bytesOf(file)]);
}

function sayWhy(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
  say(`This cannot be opened: ${error.message}.`);
}

async function contentsOf(file: File): Promise<Contents> {
  const limit = file.name.endsWith(".json") ? MOST_SAVED_BYTES : MOST_BYTES;
  if (file.size > limit) throw tooLarge(file.name, limit);
  return Contents.ofBytes(new Uint8Array((await bytesOf(file)).bytes));
}

/** A saved workspace opens as projects of its own. Other files join the open project. */
export async function openFiles(workspace: Workspace, given: File[]): Promise<void> {
  const files = new Map<string, Contents>();
  for (const file of given) {
    try {
      const contents = await contentsOf(file);
      if (isSavedWorkspace(contents.text))
        fromJson(contents.textForEditor).forEach((bundle) => workspace.open(bundle));
      else if (file.size > MOST_BYTES) throw tooLarge(file.name);
      else if (isFileName(file.name)) files.set(file.name, contents);
      else throw Refusal.saying(`${file.name} is no name for a file`, "rename it");
    } catch (error) {
      sayWhy(error);
    }
  }
  if (files.size > 0) addFiles(workspace, files);
}

export const isNamedAsProgram = (name: string) => /\.(asm|mips|s|sic|obj)$/i.test(name);

function addFiles(workspace: Workspace, files: Map<string, Contents>): void {
  // The user's own program is no part of an example that they have only looked at.
  const program = [...files.keys()].find(isNamedAsProgram);
  const isApart = program && exampleBundles().some((example) => holds(workspace.project, example));
  const names = new Set([...files.keys(), ...(isApart ? [] : workspace.files.keys())]);
  if (names.size > MOST_FILES) return say(`A project can hold only ${MOST_FILES} files.`);
  if (isApart) return workspace.open({ ...newBundle(program), files, active: program });
  const replaced = workspace.addFiles(files);
  if (replaced.length > 0)
    say(`Your earlier ${replaced.join(", ")} is kept. You can reopen it under Files.`);
}

export async function openLink(workspace: Workspace): Promise<void> {
  const bundles = await fromFragment(location.hash).catch(sayWhy);
  if (!bundles?.length) return;
  bundles.forEach((bundle) => workspace.open(bundle));
  // Otherwise a reload would open the link again, and hide the user's edits.
  history.replaceState(null, "", pageAddress());
}
