//! Lets the page's scripts call loadgo's `Workbench`. Questions and answers are JSON.
#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::wasm_bindgen;

/// The files of one page, and its running program.
#[wasm_bindgen]
#[derive(Default)]
pub struct Workbench(loadgo::Workbench);

#[wasm_bindgen]
impl Workbench {
    /// A workbench with no files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Workbench {
        Workbench::default()
    }

    /// Answers one question.
    pub fn answer(&mut self, question: &str) -> String {
        self.0.answer(question)
    }

    /// Keeps a file's bytes for the next question, because JSON cannot carry them cheaply.
    pub fn attach(&mut self, name: String, bytes: Vec<u8>) {
        self.0.attach(name, bytes);
    }
}
