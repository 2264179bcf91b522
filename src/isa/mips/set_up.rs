//! Tells whether the code before `main` must run.
//!
//! MARS starts at a program's first instruction, and SPIM at `main`. So the code before `main` is
//! set-up code in a program for MARS, and a subroutine in a program for SPIM. Set-up code leads to
//! `main`, and a subroutine returns.

use std::collections::BTreeSet;

use super::{Op, Slot, decode};

const V0: u32 = 2;
const RA: u32 = 31;
/// So few instructions can only end the program, so they are not meant to run first.
const SHORT_EXIT: usize = 3;
const EXIT_CALLS: [u32; 2] = [10, 17];

/// One way through the program.
#[derive(Clone, Copy)]
struct Path {
    address: u32,
    /// A system call here would end the program.
    would_exit: bool,
    is_in_call: bool,
    /// It has passed a `jr` whose target is not known.
    is_guessed: bool,
}

/// What the code at the start of a program can do.
#[derive(Default)]
struct FirstCode {
    instructions: usize,
    returns: bool,
    /// It has a `jr` with another register, which may hold the return address.
    may_return: bool,
    reaches_main: bool,
    /// It falls into `main`, or calls it. A subroutine does neither.
    enters_main: bool,
}

/// `word_at` gives the program's instructions, of which the first is at `start`. The result is
/// `None` if the code may be meant to run first, and may be meant not to.
pub fn is_set_up(word_at: &dyn Fn(u32) -> Option<u32>, start: u32, main: u32) -> Option<bool> {
    let flow = follow(word_at, start, main);
    let (mut is_called, mut is_target) = (false, false);
    for address in (start..).step_by(4) {
        let Some(word) = word_at(address) else {
            break;
        };
        if let Some(spec) = decode(word).filter(|it| it.target(word, address) == Some(start)) {
            is_called |= spec.op == Op::Jal;
            is_target = true;
        }
    }
    match flow {
        FirstCode { returns: true, .. } if is_called || !flow.reaches_main => Some(false),
        FirstCode { returns: true, .. } => flow.enters_main.then_some(true),
        FirstCode {
            enters_main: true, ..
        } => Some(true),
        FirstCode {
            may_return: true, ..
        } if is_called => Some(false),
        // A subroutine need not return: it may end with a jump into `main`.
        FirstCode {
            reaches_main: true, ..
        } => (!is_called).then_some(true),
        _ => (is_target || flow.instructions <= SHORT_EXIT).then_some(false),
    }
}

fn follow(word_at: &dyn Fn(u32) -> Option<u32>, start: u32, main: u32) -> FirstCode {
    let mut flow = FirstCode::default();
    let mut seen = BTreeSet::new();
    let mut paths = vec![Path {
        address: start,
        would_exit: false,
        is_in_call: false,
        is_guessed: false,
    }];
    while let Some(mut path) = paths.pop() {
        let address = path.address;
        flow.reaches_main |= address == main;
        if address == main || !seen.insert((address, path.is_in_call)) {
            continue;
        }
        let Some(word) = word_at(address) else {
            continue;
        };
        let Some(spec) = decode(word) else {
            continue;
        };
        let compares_zero =
            Slot::Rs.get(word) == 0 && (spec.op == Op::Bgez || Slot::Rt.get(word) == 0);
        let goes_on = match spec.op {
            // The cases of a jump table usually follow its jump.
            Op::Jr if Slot::Rs.get(word) != RA => {
                (path.is_guessed, flow.may_return) = (true, true);
                true
            }
            Op::Jr | Op::Eret => {
                flow.returns |= !path.is_in_call;
                false
            }
            Op::Syscall => !path.would_exit,
            Op::J => false,
            Op::Beq | Op::Bgez => !compares_zero,
            _ => true,
        };
        let is_call = matches!(spec.op, Op::Jal | Op::Bgezal | Op::Bltzal);
        if let Some(address) = spec.target(word, address) {
            let is_in_call = path.is_in_call || is_call;
            flow.enters_main |= is_call && address == main && !path.is_in_call;
            paths.push(Path {
                address,
                is_in_call,
                ..path
            });
        }
        if goes_on {
            if matches!(spec.op, Op::Addi | Op::Addiu | Op::Ori) && Slot::Rt.get(word) == V0 {
                path.would_exit = EXIT_CALLS.contains(&Slot::Unsigned.get(word));
            }
            path.address = address.wrapping_add(4);
            flow.enters_main |= path.address == main && !path.is_in_call && !path.is_guessed;
            paths.push(path);
        }
    }
    flow.instructions = seen.len();
    flow
}
