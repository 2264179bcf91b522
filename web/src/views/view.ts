// What the views beside the editor have in common.

import { type Child, element, fill } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import type { Library } from "../library/library.js";
import { refusalList } from "../notices.js";
import { note } from "../parts.js";
import type { Workspace } from "../workspace/workspace.js";

export interface Page {
  workspace: Workspace;
  library: Library;
  editor: Editor;
}

export interface View {
  readonly element: HTMLElement;
  /** It needs the whole width, so the editor is hidden. */
  readonly isWide?: boolean;
  /** It is called when the view is chosen, and again after the files or the settings change. */
  refresh?(): unknown;
  /** It is called when another view is chosen. */
  leave?(): void;
}

/** A place for an answer of the library. If there is none, it shows why. */
export class AnswerBox {
  readonly element: HTMLElement;
  #latest = 0;

  constructor(
    private readonly page: Page,
    className = "",
  ) {
    this.element = element("div", { class: `answer ${className}` });
  }

  /** An answer is dropped if a newer question has been asked since. */
  async show<Answer>(question: Promise<Answer>, draw: (answer: Answer) => Child[]): Promise<void> {
    const number = ++this.#latest;
    try {
      const answer = await question;
      if (number === this.#latest) fill(this.element, ...draw(answer));
    } catch (error) {
      const reasons = refusalList(error, (range) => this.page.editor.goTo(range));
      if (number === this.#latest)
        fill(this.element, note("This must be corrected first:"), reasons);
    }
  }

  clear(...children: Child[]): void {
    this.#latest++;
    fill(this.element, ...children);
  }
}
