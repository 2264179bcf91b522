//! Tells whether the code before `main` must run.
//!
//! MARS starts at a program's first instruction, and SPIM at `main`. So the code before `main` is
//! set-up code in a program for MARS, and a subroutine in a program for SPIM. Set-up code leads to
//! `main`, and a subroutine returns.

use std::collections::BTreeSet;

use super::{Op, Slot, decode};

const V0: u32 = 2;
const RA: u32 = 31;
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

/// `word_at` gives the program's instructions, of which the first is at `start`.
pub fn is_set_up(word_at: &dyn Fn(u32) -> Option<u32>, start: u32, main: u32) -> bool {
    let (mut reaches_main, mut falls_into_main) = (false, false);
    let mut seen = BTreeSet::new();
    let mut paths = vec![Path {
        address: start,
        would_exit: false,
        is_in_call: false,
        is_guessed: false,
    }];
    while let Some(mut path) = paths.pop() {
        let address = path.address;
        reaches_main |= address == main;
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
                path.is_guessed = true;
                true
            }
            Op::Jr | Op::Eret if path.is_in_call => false,
            Op::Jr | Op::Eret => return false,
            Op::Syscall => !path.would_exit,
            Op::J => false,
            Op::Beq | Op::Bgez => !compares_zero,
            _ => true,
        };
        let is_call = matches!(spec.op, Op::Jal | Op::Bgezal | Op::Bltzal);
        if let Some(address) = spec.target(word, address) {
            let is_in_call = path.is_in_call || is_call;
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
            falls_into_main |= path.address == main && !path.is_in_call && !path.is_guessed;
            paths.push(path);
        }
    }
    falls_into_main || reaches_main && !is_called(word_at, start, main)
}

/// Whether the code from `main` on calls `start`. A subroutine need not return: it may end with a
/// jump into `main`.
fn is_called(word_at: &dyn Fn(u32) -> Option<u32>, start: u32, main: u32) -> bool {
    for address in (main..).step_by(4) {
        let Some(word) = word_at(address) else {
            break;
        };
        if let Some(spec) = decode(word)
            && spec.op == Op::Jal
            && spec.target(word, address) == Some(start)
        {
            return true;
        }
    }
    false
}
