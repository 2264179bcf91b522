//! The trace as one self-contained HTML page. The page holds the changes, and its script replays
//! them.

use maud::{Markup, PreEscaped, html};

use super::Trace;
use crate::view::page;

impl Trace {
    pub fn page(&self) -> Result<String, serde_json::Error> {
        // Every `<` is escaped, so that a `</script>` in the source cannot end the script element.
        let data = serde_json::to_string(self)?.replace('<', "\\u003c");
        let body = html! {
            (self.controls())
            main {
                (panel("source", "Source", html! {}))
                (panel("memory", "Memory", html! {
                    b { "--" } " awaits a fix-up, " b { "xx" } " is unwritten"
                }))
                (panel("symbols", "Symbol table", html! {
                    b { "*" } " is undefined; boxes are its fix-up list"
                }))
                (panel("records", "Type II records", html! { b { "↩" } " is a fix-up" }))
            }
            noscript { "This page needs JavaScript. `loadgo trace` prints the same as text." }
            script #trace type="application/json" { (PreEscaped(data)) }
            script { (PreEscaped(include_str!("page.js"))) }
        };
        let title = format!("{}: one-pass assembly", self.source);
        Ok(page(&title, include_str!("page.css"), body))
    }

    fn controls(&self) -> Markup {
        html! {
            header {
                h1 { (self.source) " " small { "one-pass assembly for " (self.machine) } }
                nav aria-label="Steps" {
                    button #back title="Left arrow" { "◀ Back" }
                    button #play title="Space" { "Play" }
                    button #forward title="Right arrow" { "Step ▶" }
                    button #patch title="N; P for the previous one" { "Next patch" }
                    input #slider type="range" min="0" max=(self.steps.len()) value="0"
                        aria-label="Lines read";
                    output #position {}
                }
                p #story aria-live="polite" {}
            }
        }
    }
}

fn panel(id: &str, title: &str, legend: Markup) -> Markup {
    html! {
        section {
            h2 { (title) " " small { (legend) } }
            div .panel id=(id) tabindex="0" role="region" aria-label=(title) {}
        }
    }
}
