//! Booting a SIC/XE machine. The loaders are real programs, and their stores are watched.

use super::{empty_trace, load_as_records};
use crate::image::Image;
use crate::isa::Target;
use crate::load::sic::{LOAD_POINT, WithTape, boot};
use crate::load::{Loader, RunState};
use crate::source::{Diagnostics, Source, count};
use crate::view::{LoadStep, LoadTrace, MemoryWrite};
use crate::vm::Buffers;

const BOOTSTRAP: &str = "The bootstrap loader";
const ABSOLUTE_LOADER: &str = "The absolute loader";
/// A step shows at most so many bytes.
const LONGEST_RUN: usize = 30;

pub fn booting(loader: &Loader, files: &[Source]) -> Result<LoadTrace, Diagnostics> {
    let program = load_as_records(loader, files)?;
    let inner = Buffers::new(0);
    let mut execution = boot(*loader, &program, None, |tape| WithTape { tape, inner })?;
    let mut trace = empty_trace(files, &program);
    let mut story = BootStory {
        steps: &mut trace.steps,
        memory: Image::default(),
        stage: BOOTSTRAP,
        run: Vec::new(),
    };
    let rom = Vec::from_iter((0..LOAD_POINT).map_while(|at| execution.loaded_byte(at)));
    let sentence = "the machine starts at 0000, with only this loader in its memory";
    story.write(0, &rom, sentence.into());
    while !execution.host.tape.is_empty() || execution.cpu.pc() != program.entry {
        if story.stage == BOOTSTRAP && execution.cpu.pc() >= LOAD_POINT {
            story.next_stage(ABSOLUTE_LOADER, LOAD_POINT);
        }
        *execution.cpu.journal() = Some(Vec::new());
        if !matches!(execution.step(), RunState::Paused) {
            break;
        }
        for (address, _) in execution.cpu.journal().take().unwrap_or_default() {
            // The other stores go to the loader's own variables.
            let is_loaded = match story.stage {
                BOOTSTRAP => address >= LOAD_POINT,
                _ => program.memory.get(address).is_some(),
            };
            if let Some(byte) = execution.cpu.peek(address).filter(|_| is_loaded) {
                story.store(address, byte);
            }
        }
    }
    story.next_stage("The program", execution.cpu.pc());
    let start = Target::XE.address(execution.cpu.pc());
    let sentence = format!("it runs from {start}, and device F1 now gives its own input");
    story.write(0, &[], sentence);
    Ok(trace)
}

struct BootStory<'a> {
    steps: &'a mut Vec<LoadStep>,
    memory: Image,
    stage: &'static str,
    /// The stores that have no step yet. Their addresses follow each other.
    run: Vec<(u32, u8)>,
}

impl BootStory<'_> {
    fn store(&mut self, address: u32, byte: u8) {
        let goes_on = matches!(self.run.last(), Some(&(last, _)) if last + 1 == address);
        if !goes_on || self.run.len() == LONGEST_RUN {
            self.end_run();
        }
        self.run.push((address, byte));
    }

    fn end_run(&mut self) {
        let Some(&(start, _)) = self.run.first() else {
            return;
        };
        let bytes = Vec::from_iter(self.run.drain(..).map(|(_, byte)| byte));
        let (size, place) = (count(bytes.len(), "byte"), Target::XE.address(start));
        let mut sentence = format!("read {size} from device F1 to {place}");
        if self.memory.get(start).is_some() {
            sentence += ", over earlier ones";
        }
        self.write(start, &bytes, sentence);
    }

    fn next_stage(&mut self, stage: &'static str, address: u32) {
        self.end_run();
        self.write(0, &[], format!("jump to {}", Target::XE.address(address)));
        self.stage = stage;
    }

    fn write(&mut self, address: u32, bytes: &[u8], sentence: String) {
        let old = Vec::from_iter((address..).take(bytes.len()).map(|at| self.memory.get(at)));
        self.memory.write(address, bytes);
        let write = MemoryWrite::new(address, bytes, &old, Target::XE);
        self.steps.push(LoadStep {
            stage: self.stage.into(),
            says: vec![sentence],
            writes: Vec::from_iter((!bytes.is_empty()).then_some(write)),
            ..LoadStep::default()
        });
    }
}
