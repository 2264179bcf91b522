// The dialogs behind the buttons at the top of the page.

import { download } from "./bytes.js";
import { type Child, button, count, element, fill, span } from "./dom.js";
import { codeField, heading, labelled, menu, note, table } from "./parts.js";
import type { Page } from "./views/view.js";
import { isFileName, toFragment, toJson } from "./workspace/saved.js";
import { CHOICES, DEFAULT_SETTINGS, type Settings } from "./workspace/settings.js";

function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const dialog = element("dialog", { class: "card", "aria-label": title });
  fill(
    dialog,
    heading(
      title,
      button("Close", () => dialog.close()),
    ),
    ...children,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

const line = (...children: Child[]) => element("div", { class: "line" }, ...children);

export function showFiles({ workspace }: Page): void {
  const name = codeField("The name of this file");
  name.value = workspace.active;
  name.addEventListener("input", () => name.setCustomValidity(""));
  const renaming = element("form", { class: "line" }, name, element("button", {}, "Rename"));
  renaming.addEventListener("submit", (event) => {
    event.preventDefault();
    const wanted = name.value.trim();
    if (wanted !== workspace.active && workspace.texts.has(wanted))
      name.setCustomValidity("Another file has this name.");
    else if (!isFileName(wanted)) name.setCustomValidity("Give a name with no / or \\ in it.");
    if (!name.reportValidity()) return;
    if (wanted !== workspace.active) workspace.rename(wanted);
    dialog.close();
  });

  const closedFile = ([closedName, text]: [string, string]) => {
    const reopen = () => {
      workspace.reopen(closedName);
      dialog.close();
    };
    const forget = () => {
      if (!confirm(`Delete ${closedName} for good?`)) return;
      workspace.forget(closedName);
      row.remove();
    };
    const row = line(
      span(
        "",
        closedName,
        " ",
        element("small", {}, count(text.trimEnd().split("\n").length, "line")),
      ),
      button("Reopen", reopen),
      button("Delete", forget),
    );
    return row;
  };
  const dialog = showDialog(
    "Files",
    renaming,
    element("h3", {}, "Closed files"),
    note("A file that you close or replace is kept here, until you delete it."),
    ...[...workspace.closed].map(closedFile),
  );
}

export async function showSaving({ workspace, library }: Page): Promise<void> {
  const file = workspace.active;
  const needed = await library.ask("neededFiles", { file }).catch(() => [file]);
  const bundle = workspace.bundle(needed);
  const link = codeField("The link");
  link.readOnly = true;
  link.value = location.href.replace(/#.*/, "") + (await toFragment(bundle));
  const copy = button("Copy", async () => {
    link.select();
    // A page from a plain `http:` address has no clipboard.
    copy.textContent =
      (await navigator.clipboard?.writeText(link.value).then(
        () => "Copied",
        () => undefined,
      )) ?? "Press Ctrl+C";
  });
  showDialog(
    "Save and share",
    note(
      "This browser keeps your files by itself. Save them too if they matter, because clearing the browser's data removes them.",
    ),
    line(
      button(`Download ${file}`, () => download(file, workspace.activeText), { class: "primary" }),
      button("Download all files and settings", () =>
        download("loadgo-workspace.json", toJson(workspace.bundle())),
      ),
    ),
    element("h3", {}, "Link"),
    note(
      `The link itself holds ${bundle.files.map(({ name }) => name).join(", ")} and the settings. Nothing is uploaded.`,
      location.protocol === "file:" &&
        " This page is a file on your computer, so other people must add the part from # on to the address of their own copy.",
    ),
    line(link, copy),
  );
}

/** The label of each setting, and an example for those that are typed. */
const SETTINGS: Record<string, Partial<Record<keyof Settings, [string, string?]>>> = {
  Assembling: {
    machine: ["Machine"],
    dialect: ["Dialect"],
    relocation: ["Relocation"],
    strict: ["Be strict, and treat warnings as errors"],
    bigEndian: ["MIPS is big-endian"],
    delaySlots: ["MIPS has delay slots"],
  },
  Running: {
    loadAddress: ["Load address", "in hex, such as 4000"],
    devices: ["Device files", "F1=in.txt 05=out.txt"],
    screen: ["Screen", "text, digits or pixels:32x32"],
    keyboard: ["Connect the keyboard of SIC/XE"],
  },
};

export function showSettings({ workspace }: Page): void {
  const control = (name: keyof Settings, label: string, example?: string) => {
    const [value, choices] = [workspace.settings[name], CHOICES[name]];
    const change = (chosen: string | boolean) => workspace.change({ [name]: chosen });
    if (choices) return Object.assign(menu(choices, change), { value });
    const field =
      typeof value === "boolean"
        ? element("input", { type: "checkbox", checked: value })
        : Object.assign(codeField(label, example), { value });
    field.addEventListener("input", () =>
      change(typeof value === "boolean" ? field.checked : field.value),
    );
    return field;
  };
  const groups = Object.entries(SETTINGS).map(([title, settings]) =>
    element(
      "fieldset",
      {},
      element("legend", {}, title),
      ...Object.entries(settings).map(([name, [label, example]]) =>
        labelled(label, control(name as keyof Settings, label, example)),
      ),
    ),
  );
  const reset = () => {
    workspace.change(DEFAULT_SETTINGS);
    dialog.close();
  };
  const dialog = showDialog("Settings", ...groups, line(button("Reset all", reset)));
}

const KEYS = [
  ["Ctrl+Enter", "Run the program, or pause it."],
  ["F7, F8", "Step, and step over a call."],
  ["Shift+F7, Shift+F8", "Step back, and step out of a subroutine."],
  ["F9, or click a line number", "Set or remove a breakpoint."],
  ["F1, or point at a word", "Explain the word, and the line's code bit by bit."],
  ["Ctrl+B, or Ctrl+click", "Go to the definition of a label."],
  ["Ctrl+Space", "List the words that fit here."],
  ["Ctrl+F", "Find and replace."],
  ["Escape, then Tab", "Leave the editor."],
  ["←, →, Space, N, P", "In the trace: step, play, and go to the next or the previous patch."],
];

export function showHelp(): void {
  showDialog(
    "Help",
    note(
      "This page holds all of loadgo: the assemblers, loaders, linker and interpreters of Leland Beck's System Software, for SIC, SIC/XE and MIPS. It works offline, and sends nothing anywhere.",
    ),
    table("Keys", ["Keys", "What they do"], KEYS),
    note("On a Mac, press ⌘ in place of Ctrl."),
  );
}
