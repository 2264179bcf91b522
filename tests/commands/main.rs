//! What the commands do. The small programs that these tests name are in `tests/programs`.

mod choosing;
mod classes;
mod debugger;
mod devices;
mod files;
mod grading;
mod handouts;
mod language_server;
mod linking;
#[cfg(unix)]
mod losses;
#[cfg(unix)]
mod own_tools;
mod owners;
mod reviews;
#[path = "../support/mod.rs"]
mod support;
mod teams;
#[cfg(unix)]
mod terminal;
mod views;
#[cfg(windows)]
mod windows;
mod workings;

const COPY: &str = "programs/fig2-18.asm";
