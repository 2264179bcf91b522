//! The memory-mapped devices: the keyboard, the display, and MARS's Digital Lab Sim.
//!
//! Their registers are ordinary bytes in the last page of memory. The fast loop never touches that
//! page, so each load and store there comes here and can have its side effect.

use super::MipsCpu;
use super::interrupt::Interrupt;
use crate::vm::{
    DisplayCommand, Host, Processor, STANDARD_INPUT, STANDARD_OUTPUT, Stop, USUAL_KEY_INTERVAL,
};

pub const DEVICE_PAGE: u32 = 0xFFFF_0000;
const KEYBOARD_CONTROL: u32 = 0xFFFF_0000;
const KEYBOARD_DATA: u32 = 0xFFFF_0004;
const DISPLAY_CONTROL: u32 = 0xFFFF_0008;
const DISPLAY_DATA: u32 = 0xFFFF_000C;
pub const DIGITS: u32 = 0xFFFF_0010;
const KEYPAD_ROW: u32 = 0xFFFF_0012;
const TIMER_SWITCH: u32 = 0xFFFF_0013;
const KEYPAD_KEY: u32 = 0xFFFF_0014;

/// The bits of a control register.
const READY: u32 = 1;
const INTERRUPTS: u32 = 2;

const DISPLAY_DELAY: u64 = 5;
const TIMER_PERIOD: u64 = 30;
const CLEAR: u8 = 12;
const MOVE_CURSOR: u8 = 7;

/// Times are numbers of instructions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceState {
    /// When the devices next need attention.
    pub due: Option<u64>,
    display_ready_at: Option<u64>,
    timer_due: Option<u64>,
    keys_taken: usize,
    input_has_ended: bool,
    /// The program has chosen a row of the keypad, so keys go there.
    uses_keypad: bool,
    /// The keypad's key that is held down, from 0 to 15.
    held_key: Option<u8>,
    /// The program has not found that key yet.
    is_key_new: bool,
}

impl MipsCpu {
    pub(super) fn reset_devices(&mut self) {
        self.set_device_word(DISPLAY_CONTROL, READY);
    }

    fn device_word(&self, address: u32) -> u32 {
        self.number_at(address, 4) as u32
    }

    fn set_device_word(&mut self, address: u32, word: u32) {
        self.poke(address, &self.target.endian.bytes(word.into(), 4));
    }

    fn device_byte(&self, address: u32) -> u8 {
        self.number_at(address, 1) as u8
    }

    fn make_ready(&mut self, control: u32, interrupt: Interrupt) {
        let bits = self.device_word(control);
        self.set_device_word(control, bits | READY);
        if bits & INTERRUPTS != 0 {
            self.raise(interrupt);
        }
    }

    fn make_busy(&mut self, control: u32, interrupt: Interrupt) {
        self.set_device_word(control, self.device_word(control) & !READY);
        self.withdraw(interrupt);
    }

    pub(super) fn before_device_load(
        &mut self,
        address: u32,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let register = address & !3;
        if register <= KEYBOARD_DATA {
            self.look_for_key(host)?;
        }
        if register == KEYBOARD_DATA {
            self.make_busy(KEYBOARD_CONTROL, Interrupt::Keyboard);
        }
        Ok(())
    }

    /// Stores the low `size` bytes of a value, and lets the device at that address act.
    pub(super) fn device_store(
        &mut self,
        address: u32,
        value: u32,
        size: u32,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let is_written = |register: u32| register.wrapping_sub(address) < size;
        let register = address & !3;
        if is_written(KEYPAD_ROW) {
            self.control.devices.uses_keypad = true;
            // This comes first, because it may have to wait for input.
            self.look_for_key(host)?;
        }
        let was_ready = self.device_word(register) & READY;
        self.poke(
            address,
            &self.target.endian.bytes(value.into(), size as usize),
        );
        match register {
            KEYBOARD_CONTROL | DISPLAY_CONTROL => self.set_control(register, was_ready),
            DISPLAY_DATA => self.display(value, host)?,
            _ => {}
        }
        if is_written(KEYPAD_ROW) {
            self.scan_keypad();
        }
        if is_written(TIMER_SWITCH) {
            let is_on = self.device_byte(TIMER_SWITCH) != 0;
            self.control.devices.timer_due = is_on.then_some(self.control.steps + TIMER_PERIOD);
        }
        self.look_for_interrupts();
        Ok(())
    }

    /// A program can choose whether a device interrupts, but not whether it is ready.
    fn set_control(&mut self, register: u32, was_ready: u32) {
        let allows = self.device_word(register) & INTERRUPTS;
        let is_keyboard = register == KEYBOARD_CONTROL;
        // In MARS, programs throw a key away by writing 0.
        let discards_key =
            is_keyboard && self.device_word(register) == 0 && !self.conventions.has_spim_interrupts;
        self.set_device_word(register, if discards_key { 0 } else { allows | was_ready });
        let interrupt = if is_keyboard {
            Interrupt::Keyboard
        } else {
            Interrupt::Display
        };
        if allows == 0 {
            self.withdraw(interrupt);
        } else if was_ready != 0 && (is_keyboard || self.conventions.has_spim_interrupts) {
            self.raise(interrupt);
        }
    }

    /// A character that is written while the display is busy is lost.
    fn display(&mut self, value: u32, host: &mut dyn Host) -> Result<(), Stop> {
        if self.device_word(DISPLAY_CONTROL) & READY == 0 {
            return Ok(());
        }
        let is_obeyed = match value as u8 {
            CLEAR => host.command_display(DisplayCommand::Clear)?,
            MOVE_CURSOR => host.command_display(DisplayCommand::MoveTo {
                column: (value >> 20) as u16,
                row: (value >> 8) as u16 & 0xFFF,
            })?,
            _ => false,
        };
        if !is_obeyed {
            host.write(STANDARD_OUTPUT, &[value as u8])?;
        }
        self.make_busy(DISPLAY_CONTROL, Interrupt::Display);
        self.control.devices.display_ready_at = Some(self.control.steps + DISPLAY_DELAY);
        Ok(())
    }

    /// The key's byte has a bit for its row in the low half, and for its column in the high half.
    fn scan_keypad(&mut self) {
        let row = self.device_byte(KEYPAD_ROW) & 15;
        let state = &mut self.control.devices;
        let found = state.held_key.filter(|key| 1 << (key / 4) == row);
        state.is_key_new &= found.is_none();
        self.poke(
            KEYPAD_KEY,
            &[found.map_or(0, |key| row | 0x10 << (key % 4))],
        );
    }

    fn keypad_interrupts(&self) -> bool {
        self.device_byte(KEYPAD_ROW) & 0xF0 != 0
    }

    /// Takes the next key, unless the program has not seen the last one. So no key is lost.
    fn look_for_key(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        let state = &self.control.devices;
        let is_full = if state.uses_keypad {
            state.is_key_new
        } else {
            self.device_word(KEYBOARD_CONTROL) & READY != 0
        };
        let Some(key) = (if is_full { None } else { self.next_key(host)? }) else {
            return Ok(());
        };
        let state = &mut self.control.devices;
        state.keys_taken += 1;
        if !state.uses_keypad {
            self.set_device_word(KEYBOARD_DATA, key.into());
            self.make_ready(KEYBOARD_CONTROL, Interrupt::Keyboard);
            return Ok(());
        }
        // A key that the keypad does not have releases the one that is held.
        state.held_key = char::from(key).to_digit(16).map(|digit| digit as u8);
        state.is_key_new = state.held_key.is_some();
        if state.is_key_new && self.keypad_interrupts() {
            // A handler need not ask which key it was.
            self.control.devices.is_key_new = false;
            self.raise(Interrupt::Keypad);
        }
        Ok(())
    }

    fn next_key(&mut self, host: &mut dyn Host) -> Result<Option<u8>, Stop> {
        let state = &mut self.control.devices;
        if let Some(script) = &self.devices.keys {
            return Ok(script.typed_by(state.keys_taken, self.control.steps));
        }
        if host.has_keyboard() {
            return Ok(host.typed_key());
        }
        let key = if state.input_has_ended {
            None
        } else {
            host.next_byte(STANDARD_INPUT)?
        };
        state.input_has_ended = key.is_none();
        Ok(key)
    }

    fn keys_interrupt(&self) -> bool {
        self.device_word(KEYBOARD_CONTROL) & INTERRUPTS != 0 || self.keypad_interrupts()
    }

    fn key_interval(&self) -> u64 {
        self.devices
            .keys
            .as_ref()
            .map_or(USUAL_KEY_INTERVAL, |script| script.interval)
    }

    fn next_device_event(&self) -> Option<u64> {
        let state = &self.control.devices;
        let next_key = self
            .keys_interrupt()
            .then(|| (self.control.steps + 1).next_multiple_of(self.key_interval()));
        [
            state.display_ready_at,
            state.timer_due,
            self.control.compare_due,
            next_key,
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// A program that sleeps runs few instructions, so a user's key must not wait for its turn.
    pub(super) fn look_for_live_key(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        if self.keys_interrupt() && host.has_keyboard() {
            self.look_for_key(host)
        } else {
            Ok(())
        }
    }

    /// Lets each device do what is due before the next instruction.
    pub(super) fn attend_to_devices(&mut self, host: &mut dyn Host) -> Result<(), Stop> {
        let now = self.control.steps;
        if self.keys_interrupt() && now.is_multiple_of(self.key_interval()) {
            self.look_for_key(host)?;
        }
        let has_come = |time: &mut u64| *time <= now;
        if self
            .control
            .devices
            .display_ready_at
            .take_if(has_come)
            .is_some()
        {
            self.make_ready(DISPLAY_CONTROL, Interrupt::Display);
        }
        if self.control.devices.timer_due.take_if(has_come).is_some() {
            self.control.devices.timer_due = Some(now + TIMER_PERIOD);
            // As in MARS, a tick during a handler is lost. Otherwise a long handler would never
            // let the program go on.
            if self.allows_interrupts() {
                self.raise(Interrupt::LabTimer);
            }
        }
        if self.control.compare_due.take_if(has_come).is_some() {
            self.raise(Interrupt::Compare);
        }
        self.control.devices.due = self.next_device_event();
        Ok(())
    }
}
