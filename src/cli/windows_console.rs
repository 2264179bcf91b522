//! Makes a Windows console treat a program as a Unix terminal does. The bytes of files and pipes
//! are never changed.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Read, Write};

use encoding_rs::{Decoder, UTF_8};

fn is_console(stream: &impl IsTerminal) -> bool {
    cfg!(windows) && stream.is_terminal()
}

/// A standard stream to which any bytes may be written.
///
/// Rust refuses to write bytes that are not UTF-8 to a console, but a program may print any byte.
/// Here such bytes are shown as the replacement character, U+FFFD.
pub struct AnyBytes<W>(pub W);

impl<W: Write + IsTerminal> Write for AnyBytes<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        thread_local! {
            // All the streams lead to one console, so they share one decoder.
            static DECODER: RefCell<TextDecoder> = RefCell::new(TextDecoder::new());
        }
        if !is_console(&self.0) {
            return self.0.write(bytes);
        }
        let text = DECODER.with_borrow_mut(|decoder| decoder.decode(bytes));
        self.0.write_all(text.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A program may print a character one byte at a time. This keeps the first bytes of a character
/// until the rest come.
struct TextDecoder(Decoder);

impl TextDecoder {
    fn new() -> TextDecoder {
        TextDecoder(UTF_8.new_decoder_without_bom_handling())
    }

    fn decode(&mut self, bytes: &[u8]) -> String {
        let longest = self.0.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(longest.unwrap_or_default());
        // The text has room for the longest result, so every byte is taken.
        let _ = self.0.decode_to_string(bytes, &mut text, false);
        text
    }
}

/// Reads standard input. A console gives `\r\n` for Enter, but programs expect only `\n`.
pub fn read_typing(buffer: &mut [u8]) -> io::Result<usize> {
    if is_console(&io::stdin()) {
        read_without_returns(io::stdin(), buffer)
    } else {
        io::stdin().read(buffer)
    }
}

fn read_without_returns(mut input: impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        let count = input.read(buffer)?;
        let mut kept = buffer[..count].to_vec();
        kept.retain(|&byte| byte != b'\r');
        // If only a `\r` was read, a count of 0 would wrongly say that the input has ended.
        if count == 0 || !kept.is_empty() {
            buffer[..kept.len()].copy_from_slice(&kept);
            return Ok(kept.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_are_not_text_are_replaced() {
        assert_eq!(
            TextDecoder::new().decode(b"a\xFF\xE9b"),
            "a\u{FFFD}\u{FFFD}b"
        );
    }

    #[test]
    fn a_character_may_come_one_byte_at_a_time() {
        let mut decoder = TextDecoder::new();
        let pieces = Vec::from_iter("€!".bytes().map(|byte| decoder.decode(&[byte])));
        assert_eq!(pieces, ["", "", "€", "!"]);
    }

    #[test]
    fn a_return_alone_does_not_end_the_input() {
        let mut input = b"a\r\n".chain(&b"\r"[..]).chain(&b"\n"[..]);
        let mut read = || {
            let mut buffer = [0; 8];
            let count = read_without_returns(&mut input, &mut buffer).unwrap();
            buffer[..count].to_vec()
        };
        assert_eq!([read(), read(), read()], [&b"a\n"[..], b"\n", b""]);
    }
}
