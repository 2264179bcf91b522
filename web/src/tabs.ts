// The tabs of the open files, and the tabs of the views.

import { type Attributes, button, element, fill } from "./dom.js";
import { Splitter } from "./splitter.js";
import type { Page, View } from "./views/view.js";

/** A view waits this long after a key, so that it is not drawn again for each letter. */
const PAUSE_MILLISECONDS = 250;

export function fileTabs({ workspace, editor }: Page): HTMLElement {
  const tabs = element("nav", { class: "tabs files", "aria-label": "Open files" });
  /** The keys go to the editor again after a click. */
  const addTab = (label: string, action: () => void, attributes: Attributes) => {
    const act = () => {
      action();
      editor.focus();
    };
    tabs.append(button(label, act, attributes));
  };
  let shown = "";
  const draw = () => {
    const names = [...workspace.files.keys()];
    const wanted = JSON.stringify([names, workspace.active]);
    if (wanted === shown) return;
    shown = wanted;
    fill(tabs);
    for (const name of names) {
      const isActive = name === workspace.active;
      addTab(name, () => workspace.select(name), { "aria-current": isActive && "true" });
      if (isActive)
        addTab("×", () => workspace.close(name), { class: "close", "aria-label": `Close ${name}` });
    }
    addTab("+", () => workspace.create(), { "aria-label": "New file", title: "New file" });
    const close = tabs.querySelector<HTMLElement>(".close")!;
    tabs.scrollLeft = close.offsetLeft + 3 * close.offsetWidth - tabs.clientWidth;
  };
  workspace.onChange(draw);
  draw();
  return tabs;
}

export class ViewTabs {
  readonly tabs = element("div", { class: "tabs views", role: "tablist", "aria-label": "Views" });
  readonly panel = element("div", { class: "panel", role: "tabpanel" });
  /** The editor and the panel. Each view has its own width. */
  readonly panes: HTMLElement;
  readonly #splitter: Splitter;
  readonly #buttons = new Map<string, HTMLElement>();
  #chosen?: View;

  constructor(
    { workspace, editor }: Page,
    private readonly views: Record<string, View>,
  ) {
    this.#splitter = new Splitter(editor.element, "width", "editor");
    this.panes = element(
      "div",
      { class: "panes" },
      editor.element,
      this.#splitter.element,
      this.panel,
    );
    for (const [title, view] of Object.entries(views)) {
      const tab = button(title, () => this.choose(title), { role: "tab" });
      // After a click with the mouse, the keys are meant for the view, as in the trace.
      tab.addEventListener("click", (event) => event.detail > 0 && tab.blur());
      this.#buttons.set(title, tab);
      this.tabs.append(tab);
      this.panel.append(view.element);
    }
    this.tabs.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move) return;
      const titles = Object.keys(views);
      const title = titles.at(
        (titles.findIndex((it) => views[it] === this.#chosen) + move) % titles.length,
      )!;
      this.choose(title);
      this.#buttons.get(title)?.focus();
    });
    let timer: number | undefined;
    let { project } = workspace;
    workspace.onChange(() => {
      // A view must not take an answer for one project while it still shows another.
      const pause = project === workspace.project ? PAUSE_MILLISECONDS : 0;
      project = workspace.project;
      clearTimeout(timer);
      timer = window.setTimeout(() => this.#chosen?.refresh?.(), pause);
    });
  }

  /** The view that was open before a reload. */
  get earlier(): string | undefined {
    const state: unknown = history.state;
    return typeof state === "string" && state in this.views ? state : undefined;
  }

  choose(chosenTitle: string): void {
    if (this.#chosen === this.views[chosenTitle]) return;
    history.replaceState(chosenTitle, "");
    this.#chosen?.leave?.();
    this.#chosen = this.views[chosenTitle];
    for (const [title, tab] of this.#buttons) {
      tab.ariaSelected = `${title === chosenTitle}`;
      tab.tabIndex = title === chosenTitle ? 0 : -1;
      this.views[title]!.element.hidden = title !== chosenTitle;
    }
    this.panel.ariaLabel = this.panes.dataset.view = chosenTitle;
    this.#splitter.remembersAs(`editor beside ${chosenTitle}`);
    this.panel.classList.toggle("wide", !!this.#chosen?.isWide);
    this.#chosen?.refresh?.();
  }
}
