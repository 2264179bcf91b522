// How the page asks the library a question. `src/workbench/questions.rs` lists the questions.

import type { PageAnswer, Question } from "./types.js";

export type QuestionName = Question["ask"];
/** What is given with a question, and what comes back. */
export type Given<Name extends QuestionName> = Omit<Extract<Question, { ask: Name }>, "ask">;
export type Answer<Name extends QuestionName> = Extract<PageAnswer, { ask: Name }>["answer"];

export type Attachment = { name: string; bytes: ArrayBuffer };

/** What the page sends to a worker, after the compiled library. */
export interface Letter {
  question: string;
  attachments: Attachment[];
}

/** What a worker sends back. `json` is a `PageReply`, which has taken the library so long. */
export type Reply = { json: string; milliseconds: number } | { crash: string };
