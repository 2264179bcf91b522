//! System calls. `docs/mips.md` lists them.

use std::str::FromStr;

use super::exception::Exception;
use super::memory::MAX_HEAP;
use super::numbers::{as_c_double, as_c_single, as_java, leading};
use super::random::Random;
use super::{A0, A1, A2, DEVICE_RULES, MipsCpu, V0};
use crate::source::Code;
use crate::vm::{
    Host, OpenMode, Processor, Request, STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT, Stop, Tone,
};

/// The register that a float is printed from.
pub const F12: usize = 12;
const FAILED: u32 = u32::MAX;
/// A line of input is cut here, so that endless input cannot fill memory.
pub const LONGEST_LINE: usize = 1 << 20;
const MAX_GENERATORS: usize = 256;

/// Reading the name of a file takes about as long as this many instructions.
const WORK_OF_OPENING: u64 = 1000;

const USUAL_TONE_LENGTH: u32 = 1000;

const OPEN: u32 = 13;
const READ: u32 = 14;
const WRITE: u32 = 15;
const CLOSE: u32 = 16;

impl MipsCpu {
    /// One system call can go through megabytes of memory, and counts as only one instruction. So
    /// the host is told of its work, also if the call fails.
    pub(super) fn system_call(&mut self, host: &mut dyn Host) -> Result<(), Exception> {
        let result = self.serve_call(host);
        let work = std::mem::take(&mut self.work_of_call);
        host.spend(work).map_err(Stop::Fault)?;
        result
    }

    fn serve_call(&mut self, host: &mut dyn Host) -> Result<(), Exception> {
        let [call, a0, a1] = [V0, A0, A1].map(|number| self.registers[number]);

        let mut print = |text: String| host.write(STANDARD_OUTPUT, text.as_bytes());
        match call {
            1 => print((a0 as i32).to_string())?,
            2 if self.conventions.prints_floats_like_c => {
                print(as_c_single(self.control.floats.single(F12)))?
            }
            2 => print(as_java(self.control.floats.single(F12)))?,
            3 if self.conventions.prints_floats_like_c => {
                print(as_c_double(self.control.floats.double(F12)))?
            }
            3 => print(as_java(self.control.floats.double(F12)))?,
            4 => host.write(STANDARD_OUTPUT, &self.string(a0)?)?,
            5 if self.conventions.reads_input_like_c => {
                self.registers[V0] = self.read_number::<i64>("an integer", host)? as u32
            }
            5 => self.registers[V0] = self.read_number::<i32>("an integer", host)? as u32,
            6 => self
                .read_number("a number", host)
                .map(|number| self.control.floats.set_single(0, number))?,
            7 => self
                .read_number("a number", host)
                .map(|number| self.control.floats.set_double(0, number))?,
            8 => self.read_string(a0, a1 as i32, host)?,
            9 => self.registers[V0] = self.grow_heap(a0)?,
            10 => return Err(Stop::Exit(0).into()),
            11 => host.write(STANDARD_OUTPUT, &[a0 as u8])?,
            12 => {
                let byte = host.next_byte(STANDARD_INPUT)?;
                self.control.is_mid_line = byte != Some(b'\n');
                self.registers[V0] = match byte {
                    Some(byte) => byte.into(),
                    None if self.conventions.reads_input_like_c => b'\n'.into(),
                    None => FAILED,
                };
            }
            CLOSE if !self.conventions.opens_files_like_c => _ = self.file_call(call, host)?,
            OPEN..=CLOSE => self.registers[V0] = self.file_call(call, host)?.unwrap_or(FAILED),
            17 => return Err(Stop::Exit(a0 as i32).into()),
            30 => {
                let time = self.now(host);
                self.registers[A0] = time as u32;
                self.registers[A1] = (time >> 32) as u32;
            }
            31 => _ = self.play_tone(host),
            32 => self.sleep(a0, host)?,
            33 => {
                let length = self.play_tone(host);
                self.sleep(length, host)?
            }
            34 => print(format!("{a0:#010x}"))?,
            35 => print(format!("{a0:032b}"))?,
            36 => print(a0.to_string())?,
            40..=44 => self.random_call(call, a0, a1, self.now(host))?,
            50..=54 => self.ask(call, host)?,
            55..=59 => self.tell(call, host)?,
            100 => {
                let file = self.name_at(a0);
                return Err(Stop::Request(Request::Open { file }).into());
            }
            101 => {
                let (handle, symbol) = (a0, self.name_at(a1));
                return Err(Stop::Request(Request::Find { handle, symbol }).into());
            }
            _ => {
                let hint = "put 1-17, 30-36, 40-44, 50-59, 100 or 101 in $v0 before `syscall`";
                return Err(Exception::bad_call(
                    format!("there is no system call {}", call as i32),
                    hint,
                ));
            }
        }
        Ok(())
    }

    /// Milliseconds since 1970, or since the start of an unattended run.
    fn now(&self, host: &mut dyn Host) -> u64 {
        if !self.devices.is_unattended {
            return host.system().map_or(0, |system| system.now());
        }
        let clock = self.devices.clock.unwrap_or(DEVICE_RULES.usual_clock);
        self.control.slept + self.control.steps.saturating_mul(1000) / clock
    }

    /// Starts the tone that the arguments describe, and returns its length. An argument that is out
    /// of range gets MARS's usual value.
    fn play_tone(&self, host: &mut dyn Host) -> u32 {
        let argument = |index: usize, most: u32, usual: u32| {
            Some(self.registers[A0 + index])
                .filter(|&value| value <= most)
                .unwrap_or(usual)
        };
        let tone = Tone {
            pitch: argument(0, 127, 60),
            milliseconds: argument(1, i32::MAX as u32, USUAL_TONE_LENGTH),
            volume: argument(3, 127, 100),
        };
        if let Some(system) = host.system() {
            system.play(tone);
        }
        tone.milliseconds
    }

    fn sleep(&mut self, milliseconds: u32, host: &mut dyn Host) -> Result<(), Stop> {
        let milliseconds = (milliseconds as i32).max(0) as u32;
        if self.devices.is_unattended {
            self.control.slept += u64::from(milliseconds);
            return Ok(());
        }
        self.look_for_live_key(host)?;
        let Some(system) = host.system() else {
            return Ok(());
        };
        system.sleep(milliseconds)?;
        Err(Stop::Slept)
    }

    pub(super) fn string(&mut self, address: u32) -> Result<Vec<u8>, Exception> {
        let mut bytes = Vec::new();
        loop {
            self.work_of_call += 1;
            match self.load(address.wrapping_add(bytes.len() as u32), 1)? {
                0 => return Ok(bytes),
                byte => bytes.push(byte as u8),
            }
        }
    }

    pub(super) fn store_bytes(&mut self, address: u32, bytes: &[u8]) -> Result<(), Exception> {
        if let Some(checker) = &mut self.checker {
            checker.note_input(address, bytes.len() as u32, self.control.pc);
        }
        self.work_of_call += bytes.len() as u64;
        (0..).zip(bytes).try_for_each(|(offset, &byte)| {
            self.store(address.wrapping_add(offset), byte.into(), 1)
        })
    }

    /// Up to `limit` bytes, ending with the first line end.
    pub(super) fn read_line(
        &mut self,
        limit: usize,
        host: &mut dyn Host,
    ) -> Result<Vec<u8>, Exception> {
        let line = &mut self.control.partial_line;
        while line.len() < limit.min(LONGEST_LINE) && line.last() != Some(&b'\n') {
            let Some(byte) = host.next_byte(STANDARD_INPUT)? else {
                break;
            };
            line.push(byte);
        }
        let line = std::mem::take(line);
        // In MARS, reading a character takes a whole line. So if only a line end is left after that
        // character, it is skipped.
        if std::mem::take(&mut self.control.is_mid_line)
            && !self.conventions.reads_input_like_c
            && line.trim_ascii().is_empty()
        {
            return self.read_line(limit, host);
        }
        Ok(line)
    }

    fn read_number<T: FromStr + Default>(
        &mut self,
        what: &str,
        host: &mut dyn Host,
    ) -> Result<T, Exception> {
        let bytes = self.read_line(LONGEST_LINE, host)?;
        let line = String::from_utf8_lossy(&bytes);
        if self.conventions.reads_input_like_c {
            return Ok(leading(&line));
        }
        // Java lets a float end in a letter, as in `2.5f`.
        let digits = match line.trim().strip_suffix(['f', 'F', 'd', 'D']) {
            Some(digits) if "0.5".parse::<T>().is_ok() => digits,
            _ => line.trim(),
        };
        digits.parse().map_err(|_| {
            let found = if line.is_empty() {
                "the input has ended".into()
            } else {
                format!("the input is `{}`", line.trim())
            };
            Exception::bad_call(
                format!("the program reads {what}, but {found}"),
                "give one number on each line",
            )
        })
    }

    fn read_string(
        &mut self,
        buffer: u32,
        size: i32,
        host: &mut dyn Host,
    ) -> Result<(), Exception> {
        let room = usize::try_from(size.saturating_sub(1)).unwrap_or(0);
        let mut line = self.read_line(
            if self.conventions.reads_input_like_c {
                room
            } else {
                LONGEST_LINE
            },
            host,
        )?;
        if !self.conventions.reads_input_like_c {
            line.truncate(
                line.strip_suffix(b"\r\n")
                    .or(line.strip_suffix(b"\n"))
                    .map_or(line.len(), <[u8]>::len),
            );
            line.push(b'\n');
        }
        line.truncate(room);
        if size > 0 {
            line.push(0);
        }
        self.store_bytes(buffer, &line)
    }

    fn grow_heap(&mut self, size: u32) -> Result<u32, Exception> {
        let heap = &mut self.control.heap;
        if size > MAX_HEAP - (heap.end - heap.start) {
            let message = format!("the heap cannot grow by {} bytes", size as i32);
            if (size as i32) < 0 {
                return Err(Exception::bad_call(message, "it cannot become smaller"));
            }
            let hint = format!("the heap holds at most {} MiB", MAX_HEAP >> 20);
            return Err(Stop::Fault(Code::Limit.says(message, hint)).into());
        }
        let address = heap.end;
        heap.end += size.next_multiple_of(4);
        Ok(address)
    }

    /// Opens, reads, writes or closes a file. Returns `None` on failure.
    fn file_call(&mut self, call: u32, host: &mut dyn Host) -> Result<Option<u32>, Exception> {
        let [a0, a1, length] = [A0, A1, A2].map(|number| self.registers[number]);
        let has_bad_length = call != CLOSE && (length as i32) < 0;
        let device = if has_bad_length {
            None
        } else {
            u8::try_from(a0).ok()
        };
        let mode = device
            .zip(host.system())
            .and_then(|(device, system)| system.mode_of(device));
        let is_open = mode.is_some_and(|mode| {
            if call == WRITE {
                mode.writes
            } else {
                mode.reads
            }
        });
        match (call, device) {
            (OPEN, _) => {
                let opened = self.open_mode(a1).zip(host.system());
                let name = self.name_at(a0);
                self.work_of_call += WORK_OF_OPENING;
                let device = opened.and_then(|(mode, system)| system.open(&name, mode));
                if let (None, Some(checker), Some(_)) = (device, &mut self.checker, host.system()) {
                    checker.note_failed_open(name, self.control.pc);
                }
                Ok(device.map(u32::from))
            }
            (READ, Some(STANDARD_INPUT)) => {
                // The read waits for one line, and then takes any other input that has already
                // arrived.
                let mut bytes = self.read_line(length as usize, host)?;
                while bytes.len() < length as usize && host.has_input() {
                    bytes.extend(host.next_byte(STANDARD_INPUT)?);
                }
                self.store_bytes(a1, &bytes)?;
                Ok(Some(bytes.len() as u32))
            }
            (READ, Some(device)) if is_open => {
                for count in 0..length {
                    let Some(byte) = host.next_byte(device)? else {
                        return Ok(Some(count));
                    };
                    self.store_bytes(a1.wrapping_add(count), &[byte])?;
                }
                Ok(Some(length))
            }
            (WRITE, Some(device))
                if matches!(device, STANDARD_OUTPUT | STANDARD_ERROR) || is_open =>
            {
                for offset in 0..length {
                    host.write(device, &[self.load(a1.wrapping_add(offset), 1)? as u8])?;
                }
                Ok(Some(length))
            }
            (CLOSE, Some(device)) => Ok(host
                .system()
                .map(|system| system.close(device).map(|()| 0))
                .transpose()?),
            _ => Ok(None),
        }
    }

    /// MARS's flags are 0 (read), 1 (write) and 9 (append). SPIM passes the flags to the operating
    /// system. There the lowest two bits are 0 (read), 1 (write) or 2 (both).
    fn open_mode(&self, flags: u32) -> Option<OpenMode> {
        const EMPTY: u32 = 0x200;
        const APPEND: u32 = 0x400 | 8;
        let is_like_c = self.conventions.opens_files_like_c;
        let (access, appends) = (flags & 3, flags & APPEND != 0);
        if access == 3 || flags == 2 && !is_like_c {
            return None;
        }
        let writes = access != 0;
        Some(OpenMode {
            reads: access != 1,
            writes,
            // Each operating system has its own bit for this, so any further bit counts.
            creates: writes && (flags > 3 || !is_like_c),
            empties: writes && !appends && (flags & EMPTY != 0 || access == 1 && !is_like_c),
            appends: writes && appends,
            is_exclusive: !is_like_c,
        })
    }

    fn random_call(
        &mut self,
        call: u32,
        id: u32,
        argument: u32,
        now: u64,
    ) -> Result<(), Exception> {
        // A draw that the debugger runs again must give the same number.
        let now = match self.devices.is_unattended {
            true => now,
            false => *self.time_of_first_draw.get_or_insert(now),
        };
        let generators = &mut self.control.generators;
        if generators.len() >= MAX_GENERATORS && !generators.contains_key(&id) {
            // Programs often leave any value in $a0, which chooses the generator. So an old
            // generator is dropped, and the call does not fail.
            generators.pop_last();
        }
        let generator = generators.entry(id).or_insert_with(|| {
            Random::new(
                now.wrapping_add(self.control.steps)
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15),
            )
        });
        match call {
            40 => *generator = Random::new(argument as i32 as u64),
            41 => self.registers[A0] = generator.bits(32),
            42 if argument as i32 > 0 => self.registers[A0] = generator.below(argument),
            42 => {
                return Err(Exception::bad_call(
                    format!("the bound {} is not positive", argument as i32),
                    "put the upper bound of the random number in $a1",
                ));
            }
            43 => self.control.floats.registers[0] = generator.single().to_bits(),
            _ => {
                let number = generator.double();
                self.control.floats.set_double(0, number);
            }
        }
        Ok(())
    }
}
