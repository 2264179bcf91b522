//! `loadgo load`: loads a program, and shows its memory, its load map or its relocations.

use std::path::PathBuf;

use super::loading_flags::{Byproduct, Loading};
use super::{DONE, Failure, Outcome, print};
use crate::isa::Segment;
use crate::load::LoadedProgram;
use crate::view::{Radix, dump, explanation, map, word_lines};
use std::io::{self, BufWriter, Write};

/// Load a program as `run` does, and show the result instead of running it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loadgo load a.obj b.obj --at 4000 --map --explain --dump")]
pub struct LoadArgs {
    /// Any mixture of sources, object programs, libraries and shared objects
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show memory (the default)
    #[arg(long)]
    dump: bool,
    /// Show the load map, which gives the address of each control section and external symbol
    #[arg(long)]
    map: bool,
    /// Show how the linker computed each field that it modified
    #[arg(long)]
    explain: bool,
    /// Write one segment as a memory image, with one word on each line
    #[arg(long, value_enum, conflicts_with_all = ["dump", "map", "explain"])]
    format: Option<ImageFormat>,
    /// The segment that --format writes. A SIC or SIC/XE program has only a text segment
    #[arg(long, value_enum, default_value = "text", requires = "format")]
    segment: ImageSegment,
    #[command(flatten)]
    loading: Loading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ImageFormat {
    /// Hex digits, as Verilog's $readmemh reads them
    Hex,
    /// The digits 0 and 1, as Verilog's $readmemb reads them
    Binary,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ImageSegment {
    Text,
    Data,
}

impl LoadArgs {
    fn write_image(&self, program: &LoadedProgram, format: ImageFormat) -> Outcome {
        let (segment, name) = match self.segment {
            ImageSegment::Text => (Segment::Text, "text"),
            ImageSegment::Data => (Segment::Data, "data"),
        };
        let radix = match format {
            ImageFormat::Hex => Radix::Hex,
            ImageFormat::Binary => Radix::Binary,
        };
        let addresses = program.extent(segment);
        if addresses.is_empty() {
            return Err(Failure::Usage(format!(
                "the program has nothing in its {name} segment"
            )));
        }
        let mut out = BufWriter::new(io::stdout().lock());
        for line in word_lines(&program.memory, addresses, program.target, radix) {
            out.write_all(line.as_bytes())?;
        }
        out.flush()?;
        Ok(DONE)
    }

    pub fn run(self) -> Outcome {
        let byproduct = if self.explain {
            Byproduct::Events
        } else {
            Byproduct::Nothing
        };
        self.loading
            .load(&self.files, byproduct, |program, loader| {
                if let Some(format) = self.format {
                    return self.write_image(&program, format);
                }
                let linker = &program.linker;
                let mut parts = Vec::new();
                if self.map {
                    let landmarks = program.landmarks(loader.options.conventions());
                    parts.push(map(linker, |_| true, &landmarks));
                }
                if self.explain {
                    let mut text = explanation(linker);
                    if text.is_empty() {
                        text = "No field is modified. `loadgo trace` shows each record as it is \
                            loaded.\n"
                            .into();
                    }
                    parts.push(text);
                }
                if self.dump || !self.map && !self.explain {
                    parts.push(dump(&program.memory, &[], linker.target()));
                }
                parts.retain(|part| !part.is_empty());
                print(parts.join("\n"))?;
                Ok(DONE)
            })
    }
}
