// The workbench starts here: it loads the library, and puts the page together.

import { showHelp } from "./dialogs/help.js";
import { showExamples, showFiles, showProjects } from "./dialogs/projects.js";
import { showSaving } from "./dialogs/saving.js";
import { showSettings } from "./dialogs/settings.js";
import { button, element, fill, span } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { Library, compileLibrary } from "./library/library.js";
import { messages } from "./messages.js";
import { acceptDrops, chooseFiles, openFiles, openLink } from "./opening.js";
import { RunView } from "./run/view.js";
import { ViewTabs, fileTabs } from "./tabs.js";
import { changeTypeSize } from "./type-size.js";
import { CheckView } from "./views/check.js";
import { explainView } from "./views/explain.js";
import { GradeView } from "./views/grade.js";
import { linkingView } from "./views/linking.js";
import { listingView } from "./views/listing.js";
import { PracticeView } from "./views/practice.js";
import { recordsView } from "./views/records.js";
import { strategiesView } from "./views/strategies.js";
import { traceView } from "./views/trace.js";
import type { Page } from "./views/view.js";
import { exampleBundles } from "./workspace/examples.js";
import { Workspace } from "./workspace/workspace.js";

const MOST_NAMES_SHOWN = 5;

function projectButton(workspace: Workspace): HTMLElement {
  const name = span("");
  const follow = () => (name.textContent = workspace.project.name);
  workspace.onChange(follow);
  follow();
  return button(span("", span("faint", "Project "), name), () => showProjects(workspace), {
    class: "project",
    title: "Choose another project, or start a new one",
  });
}

/** A browser may be full, or may forbid storage. Then the user must know that work is not kept. */
function storageWarning(workspace: Workspace): HTMLElement {
  const warning = element("p", { class: "unsaved", role: "alert" });
  const follow = () => {
    const names = workspace.notKept();
    warning.hidden = names.length === 0;
    const shown = names.slice(0, MOST_NAMES_SHOWN).join(", ");
    const rest = names.length > MOST_NAMES_SHOWN ? " and more" : "";
    const text = `This browser is not keeping ${shown}${rest}. Press Save before you leave the page.`;
    // A screen reader reads an alert again whenever it is written.
    if (warning.textContent !== text) warning.textContent = text;
  };
  workspace.storage.onWrite = follow;
  follow();
  addEventListener("beforeunload", (event) => warning.hidden || event.preventDefault());
  return warning;
}

/** Returns the function that opens the user's files. */
async function start(): Promise<(files: File[]) => void> {
  changeTypeSize(0);
  const workspace = new Workspace(exampleBundles()[0]!);
  const library = new Library(await compileLibrary(), workspace);
  await openLink(workspace);
  addEventListener("hashchange", () => openLink(workspace));

  const page: Page = { workspace, library, editor: new Editor(workspace, library) };
  const [practice, grading] = [new PracticeView(page), new GradeView(page)];
  const views: ViewTabs = new ViewTabs(page, {
    Run: new RunView(page, () => views.choose("Run")),
    Trace: traceView(page),
    Strategies: strategiesView(page),
    Listing: listingView(page),
    Records: recordsView(page),
    Linking: linkingView(page),
    Explain: explainView(page),
    Check: new CheckView(page),
    Practice: practice,
    Grade: grading,
  });
  const open = (files: File[]) => {
    const isArchive = ({ name }: File) => /\.(zip|tar|tgz|tar\.gz)$/i.test(name);
    // What comes with an archive belongs to its class, as a roster does.
    if (!files.some(isArchive) && grading.element.hidden) return void openFiles(workspace, files);
    views.choose("Grade");
    void grading.take(files);
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!document.querySelector("dialog")) void showSaving(workspace);
  });

  fill(
    document.querySelector("#page")!,
    element(
      "header",
      {},
      element("h1", {}, "loadgo ", element("small", {}, "workbench")),
      projectButton(workspace),
      button("Examples", () => showExamples(workspace)),
      button("Open", () => chooseFiles(open)),
      button("Save", () => showSaving(workspace), { title: "Save and share" }),
      button("Files", () => showFiles(workspace)),
      button("Settings", () => showSettings(workspace)),
      button("Help", showHelp),
      storageWarning(workspace),
    ),
    element(
      "main",
      {},
      element("div", { class: "tab-row" }, fileTabs(page), views.tabs),
      views.panes,
      messages,
    ),
  );
  views.choose(practice.openLink() ? "Practice" : (views.earlier ?? "Run"));
  addEventListener("hashchange", () => practice.openLink() && views.choose("Practice"));
  return open;
}

const started = start();
// Files that are dropped while the page starts wait for it. The browser would open them itself.
acceptDrops(document.body, (files) => void started.then((open) => open(files)));
started.catch((error: unknown) => {
  fill(
    document.querySelector("#page")!,
    element(
      "p",
      {},
      `loadgo cannot start in this browser (${error}). It needs a browser from 2024 or later.`,
    ),
  );
});
