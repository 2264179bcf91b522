//! `loadgo trace`: shows what a one-pass assembler does at each line, or a loader at each record.

use std::path::PathBuf;

use super::loading_flags::{Byproduct, Loading};
use super::{DONE, Failure, Outcome, WRONG, files, json, report};
use crate::asm::{Assembler, Options, is_object};
use crate::narrate::{booting, loading, with_loading};
use crate::object::Layout;
use crate::source::Source;
use crate::view::{Trace, state_after_line};

/// Show a one-pass assembly line by line, or the loader record by record
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loadgo trace copy.asm --after-line 40
  loadgo trace copy.asm --format html -o copy.html
  loadgo trace copy.obj --after-record 4
  loadgo trace a.obj b.obj lib.a --at 4000")]
pub struct TraceArgs {
    /// One source, to trace its assembly. Any other files are traced as they are loaded
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Arguments for a MIPS program
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    /// Show memory and ESTAB after record N. The first Header record is record 1
    #[arg(long, value_name = "N", conflicts_with_all = ["after_line", "format", "boot"])]
    after_record: Option<usize>,
    /// Trace the bootstrap loader and the absolute loader that `loadgo boot` runs
    #[arg(long, conflicts_with = "after_line")]
    boot: bool,
    /// Show memory and the symbol table after line N. If the source has line numbers, as the book's
    /// figures do, N is one of those numbers
    #[arg(long, value_name = "N")]
    after_line: Option<usize>,
    /// The format of the output
    #[arg(long, value_enum, default_value = "text")]
    format: TraceFormat,
    /// Write the trace to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TraceFormat {
    Text,
    Json,
    /// A web page that animates the trace. It works offline
    Html,
}

impl TraceArgs {
    pub fn run(self) -> Outcome {
        let sources = files::read_all(&self.files)?;
        let needs_loader = self.loading.needs_loader()
            || self.boot
            || self.after_record.is_some()
            || !self.arguments.is_empty();
        match &sources[..] {
            [source] if !needs_loader && !is_object(source) => self.trace_assembly(source),
            _ => self.trace_loading(&sources),
        }
    }

    fn trace_loading(&self, sources: &[Source]) -> Outcome {
        if self.after_line.is_some() {
            let message = "--after-line is for one source; for the loader, use --after-record";
            return Err(Failure::Usage(message.into()));
        }
        // Loading the files as they are gives errors that point at the lines of a source.
        let (trace, target) =
            self.loading
                .load_sources(sources, Byproduct::Nothing, |program, loader| {
                    let trace = match self.boot {
                        true => booting(&loader, sources)?,
                        false => loading(&loader, sources, &self.arguments)?,
                    };
                    Ok((trace, program.target))
                })?;
        let text = match (self.after_record, self.format) {
            (Some(number), _) => trace.state_after_record(number, target).ok_or_else(|| {
                Failure::Usage(format!(
                    "the records are numbered 1 to {}",
                    trace.records.len()
                ))
            })?,
            (None, TraceFormat::Text) => trace.text(),
            (None, TraceFormat::Json) => json(&trace)?,
            (None, TraceFormat::Html) => trace.page().map_err(std::io::Error::from)?,
        };
        files::write_all(&[(&self.output, text.as_bytes())])?;
        Ok(DONE)
    }

    fn trace_assembly(&self, source: &Source) -> Outcome {
        let at = self.loading.address.at;
        let finder = files::finder(&[]);
        let options = Options {
            carets: matches!(self.format, TraceFormat::Html),
            ..self.loading.language.options()
        };
        let assembler = Assembler::new(source, &options, &finder);
        let layout = Layout::new(assembler.target, options.conventions(), at);
        let mut status = DONE;
        let text = match (self.after_line, self.format) {
            (Some(line), TraceFormat::Text) => {
                let (state, warnings) = state_after_line(assembler, layout, line)?;
                report(&warnings);
                state
            }
            (Some(line), _) => {
                return Err(Failure::Usage(format!(
                    "--after-line gives only text; the page opens at that line with #line={line}"
                )));
            }
            (None, format) => {
                let (trace, diagnostics) = Trace::new(assembler, layout);
                if diagnostics.has_errors() {
                    // A source with errors still gets a page, which shows what is never resolved.
                    if !matches!(format, TraceFormat::Html) {
                        return Err(diagnostics.into());
                    }
                    status = WRONG;
                }
                report(&diagnostics);
                match format {
                    TraceFormat::Text => trace.text(),
                    TraceFormat::Json => json(&trace.for_scripts())?,
                    TraceFormat::Html => {
                        let page = with_loading(trace, assembler, at).page();
                        page.map_err(std::io::Error::from)?
                    }
                }
            }
        };
        files::write_all(&[(&self.output, text.as_bytes())])?;
        Ok(status)
    }
}
