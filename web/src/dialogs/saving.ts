// The dialog that downloads files and projects, and makes a link.

import { download } from "../bytes.js";
import { button, count, element } from "../dom.js";
import { refusalList } from "../notices.js";
import { codeField, line, note } from "../parts.js";
import { toJson, toLink } from "../workspace/saved.js";
import type { Workspace } from "../workspace/workspace.js";
import { showDialog } from "./dialog.js";

/** A link with a button that copies it. `about` says what it holds. */
export function linkLine(address: string, about: string): HTMLElement[] {
  const link = codeField("The link");
  link.readOnly = true;
  link.value = address;
  const copy = button("Copy", async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(address);
      copy.textContent = "Copied";
    } catch {
      // A page from a plain `http:` address has no clipboard.
      copy.textContent = "Press Ctrl+C";
    }
  });
  return [
    note(
      about,
      location.protocol === "file:" &&
        " This page is a file on your computer, so other people must add the part from # on to the address of their own copy.",
    ),
    line(link, copy),
  ];
}

export async function showSaving(workspace: Workspace): Promise<void> {
  const { project, projects, active, activeFile } = workspace;
  const link = await toLink(project).then(
    (address) =>
      linkLine(
        address,
        `The link itself holds ${[...project.files.keys()].join(", ")}, the settings and the breakpoints. Nothing is uploaded.`,
      ),
    (error: unknown) => [refusalList(error)],
  );
  showDialog(
    "Save and share",
    note(
      "This browser keeps your projects by itself. Download them too if they matter. Clearing the browser's data removes them, and moving or renaming loadgo.html can hide them.",
    ),
    line(
      button(`Download ${active}`, () => download(active, activeFile.toBytes()), {
        class: "primary",
      }),
      button("Download this project", () =>
        download(`${project.name}.loadgo.json`, toJson([project])),
      ),
      projects.size > 1 &&
        button(`Download all ${count(projects.size, "project")}`, () =>
          download("loadgo-workspace.json", toJson([...projects.values()])),
        ),
    ),
    element("h3", {}, "Link"),
    ...link,
  );
}
