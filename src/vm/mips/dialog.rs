//! MARS's dialogs, which ask and answer on the console here.

use std::str::FromStr;

use super::exception::Exception;
use super::numbers::as_java;
use super::syscall::{F12, LONGEST_LINE};
use super::{A0, A1, A2, MipsCpu};
use crate::vm::{Host, STANDARD_OUTPUT};

/// What a question leaves in `$a1`.
#[derive(Clone, Copy)]
enum DialogStatus {
    Answered = 0,
    Unreadable = -1,
    /// The input has ended, which stands for the Cancel button.
    Cancelled = -2,
    Empty = -3,
    TooLong = -4,
}

impl MipsCpu {
    /// System calls 50 to 54.
    pub(super) fn ask(&mut self, call: u32, host: &mut dyn Host) -> Result<(), Exception> {
        // The call starts again after it has waited for input.
        if !self.has_asked {
            let mut question = self.string(self.registers[A0])?;
            if call == 50 {
                question.extend(b" (yes/no/cancel)");
            }
            if !question.last().is_some_and(u8::is_ascii_whitespace) {
                question.push(b' ');
            }
            host.write(STANDARD_OUTPUT, &question)?;
            self.has_asked = true;
        }
        let line = self.read_line(LONGEST_LINE, host)?;
        self.has_asked = false;
        let answer = line.strip_suffix(b"\n").unwrap_or(&line);
        let answer = answer.strip_suffix(b"\r").unwrap_or(answer);
        let status = match call {
            50 => {
                self.registers[A0] = match answer.trim_ascii().first() {
                    Some(b'y' | b'Y') => 0,
                    Some(b'n' | b'N') => 1,
                    _ => 2,
                };
                return Ok(());
            }
            51 => read_into(answer, |number: i32| self.registers[A0] = number as u32),
            52 => read_into(answer, |number| self.control.floats.set_single(0, number)),
            53 => read_into(answer, |number| self.control.floats.set_double(0, number)),
            _ if answer.is_empty() => DialogStatus::Empty,
            _ => self.store_answer(answer)?,
        };
        self.registers[A1] = match (line.is_empty(), answer.is_empty()) {
            (true, _) => DialogStatus::Cancelled,
            (false, true) => DialogStatus::Empty,
            (false, false) => status,
        } as u32;
        Ok(())
    }

    fn store_answer(&mut self, answer: &[u8]) -> Result<DialogStatus, Exception> {
        let room = usize::try_from(self.registers[A2] as i32)
            .unwrap_or(0)
            .saturating_sub(1);
        let mut bytes = [answer, b"\n"].concat();
        bytes.truncate(room);
        bytes.push(0);
        self.store_bytes(self.registers[A1], &bytes)?;
        Ok(if answer.len() > room {
            DialogStatus::TooLong
        } else {
            DialogStatus::Answered
        })
    }

    /// System calls 55 to 59.
    pub(super) fn tell(&mut self, call: u32, host: &mut dyn Host) -> Result<(), Exception> {
        let mut message = self.string(self.registers[A0])?;
        message.extend(match call {
            56 => (self.registers[A1] as i32).to_string().into_bytes(),
            57 => as_java(self.control.floats.single(F12)).into_bytes(),
            58 => as_java(self.control.floats.double(F12)).into_bytes(),
            59 => self.string(self.registers[A1])?,
            _ => Vec::new(),
        });
        message.push(b'\n');
        Ok(host.write(STANDARD_OUTPUT, &message)?)
    }
}

/// Gives `keep` the number in an answer, or 0 if there is none.
fn read_into<T: FromStr + Default>(answer: &[u8], keep: impl FnOnce(T)) -> DialogStatus {
    let number = String::from_utf8_lossy(answer).trim().parse().ok();
    let status = if number.is_some() {
        DialogStatus::Answered
    } else {
        DialogStatus::Unreadable
    };
    keep(number.unwrap_or_default());
    status
}
