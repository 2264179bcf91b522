//! The run-time checks for MIPS.

mod calls;
mod memory;
mod system;
mod usage;

use std::sync::LazyLock;

use calls::{DelayedTransfer, OpenCall, RegisterHistory, Transfer};
use memory::MemoryTags;
use usage::{FIRST_FLOAT, FLAGS, TagRule, Usage};

use super::common::{Decoded, HI, LO};
use super::{A0, A1, GP, MipsCpu, RA, SP};
use crate::isa::mips::{KERNEL_TEXT, Op, REGISTERS};
use crate::vm::Outline;
use crate::vm::check::{AccessKind, Findings, MistakeKind, Purpose, Tag};

/// No instruction is at this address.
const NO_WRITER: u32 = 1;

pub struct MipsChecker {
    pub findings: Findings,
    tags: [Tag; 256],
    /// The instruction that last wrote each register.
    writers: [u32; 256],
    memory: MemoryTags,
    /// For each word of the text, its usage once it has run.
    usages: Vec<Option<Usage>>,
    text_start: u32,
    /// No code of the outline lies in these addresses, which hold nearly all data.
    far_from_code: std::ops::Range<u32>,
    calls: Vec<OpenCall>,
    delayed: Option<DelayedTransfer>,
    history: RegisterHistory,
    /// For each register that a subroutine has destroyed, where that subroutine was called.
    destroying_calls: [u32; 32],
    /// The program has computed $ra itself, so it may mean to return to another place.
    is_ra_computed: bool,
    /// The tag of the buffer of the latest system call that reads.
    buffer: Tag,
}

fn name_of(register: usize) -> &'static str {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let name = |number: usize| match number {
            0..32 => format!("${}", REGISTERS[number]),
            HI => "hi".into(),
            LO => "lo".into(),
            _ if number == usize::from(FLAGS) => "the condition flag".into(),
            _ => format!("$f{}", number.saturating_sub(FIRST_FLOAT.into())),
        };
        (0..=FLAGS.into()).map(name).collect()
    });
    &NAMES[register]
}

impl MipsChecker {
    pub fn new(outline: Outline, cpu: &MipsCpu) -> MipsChecker {
        let code_end = outline
            .code
            .iter()
            .map(|it| it.end)
            .filter(|&end| end < KERNEL_TEXT)
            .max();
        let mut checker = MipsChecker {
            findings: Findings::new(outline),
            tags: [Tag::PLAIN; 256],
            writers: [NO_WRITER; 256],
            memory: MemoryTags::new(cpu.registers[SP]),
            usages: vec![None; cpu.decoded.len()],
            text_start: cpu.memory.text_start(),
            far_from_code: code_end.unwrap_or(0)..KERNEL_TEXT,
            calls: Vec::new(),
            delayed: None,
            history: RegisterHistory::default(),
            destroying_calls: [0; 32],
            is_ra_computed: false,
            buffer: Tag::PLAIN,
        };
        // A handler saves $at and uses $k0 and $k1, whatever they hold.
        let given = [0, 1, 26, 27, GP, SP, RA];
        let has_arguments = cpu.registers[A1] != 0;
        for number in 0..=FLAGS.into() {
            if !(given.contains(&number)
                || (LO + 1..FIRST_FLOAT.into()).contains(&number)
                || has_arguments && [A0, A1].contains(&number))
            {
                checker.tags[number] = checker.findings.never_set(name_of(number));
            }
        }
        for &address in checker.findings.outline.named.keys() {
            if !checker.findings.outline.is_code(address) {
                checker
                    .memory
                    .set(address, checker.findings.tag_named_at(address));
            }
        }
        checker
    }

    fn writer_of(&self, register: usize) -> Option<u32> {
        Some(self.writers[register]).filter(|&pc| pc != NO_WRITER)
    }

    #[inline(always)]
    fn usage(&mut self, cpu: &MipsCpu, decoded: Decoded) -> Usage {
        let index = cpu.memory.text_index(cpu.control.pc);
        match self.usages.get(index) {
            Some(&Some(usage)) => usage,
            _ => self.new_usage(cpu, decoded, index),
        }
    }

    #[cold]
    fn new_usage(&mut self, cpu: &MipsCpu, decoded: Decoded, index: usize) -> Usage {
        let pc = cpu.control.pc;
        let usage = Usage::of(cpu.word_at(pc), decoded, self.findings.tag_named_at(pc));
        if let Some(cached) = self.usages.get_mut(index) {
            *cached = Some(usage);
        }
        usage
    }

    #[inline(always)]
    fn use_registers(&mut self, reads: u32, writes: u32, pc: u32) {
        if reads & self.history.destroyed != 0 {
            self.report_destroyed(reads & self.history.destroyed, pc);
        }
        self.history.note(reads, writes);
    }

    /// Looks at the instruction that is about to run.
    #[inline(always)]
    pub fn observe(&mut self, cpu: &MipsCpu, decoded: Decoded) {
        if !self.findings.is_new(cpu.control.steps) {
            return;
        }
        if self.delayed.is_some() {
            self.finish_delayed(cpu);
        }
        let (pc, usage) = (cpu.control.pc, self.usage(cpu, decoded));
        let [first, second] = usage.sources.map(|number| self.tags[usize::from(number)]);
        let base = cpu.registers[usize::from(usage.sources[0])];
        self.use_registers(usage.reads, usage.writes, pc);
        let result = match usage.rule {
            TagRule::Sum if usage.named != Tag::PLAIN && !first.is_unset() => usage.named,
            TagRule::Sum => self.computed(first.plus(second), pc),
            TagRule::Difference => self.computed(first.minus(second), pc),
            TagRule::Mixture => self.computed(first.mixed_with(second), pc),
            TagRule::Product => {
                let product = self.computed(first.mixed_with(second), pc);
                (self.tags[HI], self.tags[LO]) = (product, product);
                product
            }
            TagRule::Plain => Tag::PLAIN,
            TagRule::Load(size) => self.load(
                base.wrapping_add(usage.immediate),
                size.into(),
                (first, usage.named),
                pc,
            ),
            TagRule::Store(size) => {
                return self.store(
                    base.wrapping_add(usage.immediate),
                    size.into(),
                    (first, usage.named),
                    second,
                    pc,
                );
            }
            TagRule::OtherStore => {
                let offset = if matches!(decoded.op, Op::Swl | Op::Swr) {
                    usage.immediate
                } else {
                    cpu.registers[usize::from(decoded.rt)]
                };
                return self.memory.set(base.wrapping_add(offset), Tag::PLAIN);
            }
            TagRule::Branch => {
                return self
                    .findings
                    .require_set(first.mixed_with(second), Purpose::Branch, pc);
            }
            TagRule::Call => {
                self.findings.require_set(first, Purpose::Address, pc);
                if decoded.op == Op::Jal
                    || decoded.op == Op::Jalr
                    || ((base as i32) < 0) == (decoded.op == Op::Bltzal)
                {
                    self.follow(Transfer::Call, cpu);
                }
                Tag::PLAIN
            }
            TagRule::JumpRegister => {
                self.findings.require_set(first, Purpose::Address, pc);
                let from = usage.sources[0].into();
                return self.follow(Transfer::Jump { from, target: base }, cpu);
            }
            TagRule::SystemCall => return self.system_call(cpu),
        };
        let to = usize::from(usage.result);
        (self.tags[to], self.writers[to]) = (result, pc);
        if to == RA {
            self.is_ra_computed = !matches!(usage.rule, TagRule::Call | TagRule::Load(_));
        } else if (FIRST_FLOAT..FLAGS).contains(&usage.result) && !result.is_unset() {
            // The instruction may write a double, which takes the other register of the pair too.
            self.tags[to ^ 1] = Tag::PLAIN;
        }
    }

    #[inline(always)]
    fn computed(&mut self, tag: Tag, pc: u32) -> Tag {
        if tag.is_unset() {
            self.findings.computed_from(tag, pc)
        } else {
            tag
        }
    }

    #[inline(always)]
    fn check_address(
        &mut self,
        address: u32,
        size: u32,
        (base, named): (Tag, Tag),
        access: AccessKind,
        pc: u32,
    ) {
        self.findings.require_set(base, Purpose::Address, pc);
        self.findings.check_bounds(
            named.plus(base),
            address..address.saturating_add(size),
            access,
            pc,
        );
    }

    #[inline(always)]
    fn load(&mut self, address: u32, size: u32, pointer: (Tag, Tag), pc: u32) -> Tag {
        self.check_address(address, size, pointer, AccessKind::Load, pc);
        match self.memory.get(address) {
            Tag::UNWRITTEN => self.findings.unset_memory(address, pc),
            tag if size == 4 => tag,
            tag => tag.mixed_with(Tag::PLAIN),
        }
    }

    #[inline(always)]
    fn store(&mut self, address: u32, size: u32, pointer: (Tag, Tag), value: Tag, pc: u32) {
        self.check_store_into_code(address, pc);
        self.check_address(address, size, pointer, AccessKind::Store, pc);
        // One byte makes its whole word count as set.
        self.memory
            .set(address, if size < 4 { Tag::PLAIN } else { value });
        if size == 8 {
            self.memory.set(address.wrapping_add(4), value);
        }
    }

    #[inline(always)]
    fn check_store_into_code(&mut self, address: u32, pc: u32) {
        if let Some(usage) = self
            .usages
            .get_mut(address.wrapping_sub(self.text_start) as usize / 4)
        {
            *usage = None;
        }
        if !self.far_from_code.contains(&address) && self.findings.outline.is_code(address) {
            self.findings
                .report(MistakeKind::StoreIntoCode(address & !3), None, pc);
        }
    }
}
