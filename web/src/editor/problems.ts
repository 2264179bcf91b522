// The errors and warnings of the active file, below the editor.

import { button, count, element, fill, span } from "../dom.js";
import type { Library } from "../library/library.js";
import type { FileSurvey } from "../library/types.js";
import { adviceItem, noticeItem } from "../notices.js";
import type { Editor } from "./editor.js";

const MOST_SHOWN = 30;
/** Advice takes an assembly for each dialect, and a fix takes one too. They wait for a pause. */
const PAUSE_MILLISECONDS = 400;

export class Problems {
  readonly #summary = element("div", { class: "summary", role: "status" });
  readonly #list = element("ul", { class: "notices", tabindex: 0, "aria-label": "Problems" });
  readonly element = element("div", { class: "problems" }, this.#list, this.#summary);
  #timer?: number;

  constructor(
    private readonly library: Library,
    private readonly editor: Editor,
  ) {}

  show(file: string, { title, notices }: FileSurvey): void {
    const counts = ["error", "warning"].flatMap((severity) => {
      const number = notices.filter((notice) => notice.severity === severity).length;
      return number > 0 ? [count(number, severity)] : [];
    });
    const hasErrors = notices.some((notice) => notice.severity === "error");
    const summary = counts.join(", ") || "No errors";
    if (this.#summary.textContent !== title + summary) {
      fill(this.#summary, span("faint", title), span(hasErrors ? "bad" : "good", summary));
    }
    const items = notices
      .slice(0, MOST_SHOWN)
      .map((notice) => noticeItem(notice, (range) => this.editor.goTo(range)));
    fill(this.#list, ...items);
    this.#list.hidden = items.length === 0;
    clearTimeout(this.#timer);
    // If the library refuses the file, the list says so already.
    if (hasErrors)
      this.#timer = window.setTimeout(
        () => this.#addHelp(file, items).catch(() => {}),
        PAUSE_MILLISECONDS,
      );
  }

  async #addHelp(file: string, items: HTMLElement[]): Promise<void> {
    const advice = await this.library.ask("advice", { file });
    if (advice && items[0]?.isConnected) this.#list.prepend(adviceItem(advice));
    for (const [notice, item] of items.entries()) {
      if (!item.isConnected) return;
      const fix = await this.library.ask("quickFix", { file, notice });
      if (fix)
        item.append(
          button(
            fix.title.replaceAll("`", ""),
            () => this.editor.replace(fix.edit.range, fix.edit.text),
            { class: "fix" },
          ),
        );
    }
  }
}
