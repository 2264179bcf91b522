//! Channels, which run programs of six-byte commands beside the processor.

use std::cmp::Ordering;
use std::ops::Range;

use super::exception::SicException;
use super::{A, S, SicCpu, SicState};
use crate::isa::Endian;
use crate::isa::sic::Opcode;
use crate::source::Code;
use crate::vm::{Host, Processor, Stop};

const CHANNELS: u32 = 16;
const STEPS_PER_COMMAND: u64 = 100;
/// Obeying a command takes the interpreter about as long as this many instructions.
const WORK_PER_COMMAND: u64 = 20;

const HALT: u64 = 0;
const READ: u64 = 1;
const WRITE: u64 = 2;

/// A channel that is at work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Busy {
    /// The address of its next command.
    command: u32,
    /// When that command will be done.
    pub due: u64,
    /// How many bytes a read command has received so far.
    received: usize,
}

impl SicState {
    /// SIO, HIO and TIO.
    pub(super) fn control_channel(&mut self, op: Opcode) -> Result<(), SicException> {
        let number = self.registers[A];
        if number >= CHANNELS {
            return Err(SicException::Channel(format!(
                "there is no channel {number}"
            )));
        }
        let channel = number as u8;
        match (op, self.system.channels.contains_key(&channel)) {
            (Opcode::Sio, true) => {
                return Err(SicException::Channel(format!("channel {number} is busy")));
            }
            (Opcode::Sio, false) => self.begin_command(channel, self.registers[S]),
            (Opcode::Hio, _) => {
                self.system.channels.remove(&channel);
            }
            (_, true) => self.condition = Ordering::Equal,
            (_, false) => self.condition = Ordering::Less,
        }
        Ok(())
    }

    fn begin_command(&mut self, channel: u8, command: u32) {
        let due = self.now() + STEPS_PER_COMMAND;
        self.system.channels.insert(
            channel,
            Busy {
                command,
                due,
                received: 0,
            },
        );
    }

    /// A channel whose command is due, with that command's address.
    pub(super) fn due_command(&self) -> Option<(u8, u32)> {
        let mut channels = self.system.channels.iter();
        let (&channel, busy) = channels.find(|(_, busy)| busy.due <= self.now())?;
        Some((channel, busy.command))
    }
}

impl SicCpu {
    pub(super) fn run_channels(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        while let Some((channel, address)) = self.state.due_command() {
            self.obey(channel, address, host)?;
        }
        Ok(())
    }

    /// Fills a buffer from a device. If the input is not there yet, the channel keeps its place.
    fn receive(
        &mut self,
        channel: u8,
        device: u8,
        buffer: Range<usize>,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let start = buffer.start + self.state.system.channels[&channel].received;
        let mut bytes = Vec::new();
        let outcome = (start..buffer.end).try_for_each(|_| {
            bytes.push(host.next_byte(device)?.unwrap_or(0));
            Ok(())
        });
        self.poke(start as u32, &bytes);
        self.state
            .system
            .channels
            .entry(channel)
            .and_modify(|busy| busy.received += bytes.len());
        outcome
    }

    fn obey(&mut self, channel: u8, address: u32, host: &mut dyn Host) -> Result<(), Stop> {
        let fetch = |start: usize, length: usize| {
            self.memory.get(start..start + length).ok_or_else(|| {
                let message = format!(
                    "the command at {address:04X} takes channel {channel} past the end of memory"
                );
                Stop::Fault(Code::BadAddress.says(
                    message,
                    "check the command's count and address, and check that a halt command follows \
                     it",
                ))
            })
        };
        let command = Endian::Big.read(fetch(address as usize, 6)?);
        let device = channel << 4 | (command >> 40) as u8 & 15;
        let count = usize::from((command >> 24) as u16);
        let buffer = command as usize & 0xF_FFFF;
        let bytes_read = if command >> 44 == READ { count } else { 0 };
        host.spend(WORK_PER_COMMAND + bytes_read as u64)
            .map_err(Stop::Fault)?;
        match command >> 44 {
            HALT => {
                self.state.system.channels.remove(&channel);
                self.state.system.finished_channels |= 1 << channel;
                return Ok(());
            }
            READ => {
                fetch(buffer, count)?;
                self.receive(channel, device, buffer..buffer + count, host)?;
            }
            WRITE => host.write(device, fetch(buffer, count)?)?,
            _ => {}
        }
        self.state.begin_command(channel, address + 6);
        Ok(())
    }
}
