// The page's side of the library. The library runs in a worker, so no job can freeze the page.

import { fromBase64 } from "../bytes.js";
import type { Contents } from "../workspace/contents.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Answer, Attachment, Given, Letter, QuestionName, Reply } from "./questions.js";
import type { Notice, PageReply } from "./types.js";

/** Why a question has no answer. */
export class Refusal extends Error {
  constructor(
    readonly notices: Notice[],
    readonly advice: string | null = null,
  ) {
    super(notices.map(({ message, hint }) => `${message} (${hint})`).join(". "));
  }

  static saying(message: string, hint: string): Refusal {
    return new Refusal([{ range: null, severity: "error", code: "", message, hint, related: [] }]);
  }
}

const embedded = (id: string) => document.getElementById(id)!.textContent;

/** The build puts the WebAssembly in the page, compressed and in Base64. */
export async function compileLibrary(): Promise<WebAssembly.Module> {
  const packed = new Blob([fromBase64(embedded("library"))]).stream();
  const bytes = new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return WebAssembly.compile(await bytes);
}

export class Library {
  #worker?: Worker;
  #waiting: ((reply: Reply) => void)[] = [];
  /** The files and the settings that the worker has been told of. */
  #known?: { files: Map<string, Contents>; settings: unknown };

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly workspace: Workspace,
  ) {}

  /** Another worker, for a job that must not keep this one busy. */
  another(): Library {
    return new Library(this.module, this.workspace);
  }

  /** It throws a `Refusal` if there is no answer. */
  async ask<Name extends QuestionName>(
    name: Name,
    given: Given<Name>,
    attachments: Attachment[] = [],
  ): Promise<Answer<Name>> {
    return (await this.askTimed(name, given, attachments)).answer;
  }

  /** It also says how long the library has worked, without the time that the page has taken. */
  async askTimed<Name extends QuestionName>(
    name: Name,
    given: Given<Name>,
    attachments: Attachment[] = [],
  ): Promise<{ answer: Answer<Name>; milliseconds: number }> {
    this.#tellOfChanges();
    const reply = await this.#send(name, given, attachments);
    if ("crash" in reply) {
      throw Refusal.saying(
        `loadgo has stopped: ${reply.crash}`,
        "your files are safe; try again, or try a smaller file",
      );
    }
    const parsed: PageReply = JSON.parse(reply.json);
    if ("refusal" in parsed) throw new Refusal(parsed.refusal.notices, parsed.refusal.advice);
    return { answer: parsed.answer as Answer<Name>, milliseconds: reply.milliseconds };
  }

  /** Ends the worker. The next question starts a new one. */
  close(reason = "the job was cancelled"): void {
    this.#worker?.terminate();
    this.#worker = this.#known = undefined;
    this.#waiting.splice(0).forEach((resolve) => resolve({ crash: reason }));
  }

  #tellOfChanges(): void {
    const { files, settings } = this.workspace;
    const known = this.#known;
    const changed = [...files].filter(([name, contents]) => known?.files.get(name) !== contents);
    const names = [...files.keys()];
    const isEdit =
      known?.settings === settings &&
      [...known.files.keys()].every((name, place) => names[place] === name) &&
      changed.every(([, { bytes }]) => bytes === undefined);
    if (isEdit) {
      for (const [file, { text }] of changed) void this.#send("setText", { file, text });
    } else {
      const all = [...files].map(([name, { text, bytes }]) => ({ name, text, bytes }));
      void this.#send("setProject", { files: all, settings });
    }
    this.#known = { files: new Map(files), settings };
  }

  #send<Name extends QuestionName>(
    ask: Name,
    given: Given<Name>,
    attachments: Attachment[] = [],
  ): Promise<Reply> {
    // JSON may hold half of a surrogate pair, but Rust's strings may not.
    const question = JSON.stringify({ ask, ...given }, (_, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    this.#worker ??= this.#startWorker();
    this.#worker.postMessage({ question, attachments } satisfies Letter);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #startWorker(): Worker {
    const script = new Blob([embedded("worker")], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(script));
    worker.postMessage(this.module);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("json" in data) this.#waiting.shift()?.(data);
      else this.close(data.crash);
    };
    // A worker that was ended while it started must not take the next one with it.
    worker.onerror = (event) => worker === this.#worker && this.close(event.message);
    return worker;
  }
}
