//! Ctrl-C, and the other signals that ask the process to end.
//!
//! Usually such a signal ends the process at once. A command that has buffered output or temporary
//! files postpones it. The command then notices [`is_requested`], cleans up and returns.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[cfg(unix)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

/// A command gets at least this long to clean up. It may be stuck, as in writing to a full pipe.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(2);

/// The number of the signal that has come, or 0.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a signal waits until the command has cleaned up.
pub fn postpone() {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        // If this fails, signals still end the process as they usually do.
        let _ = catch_signals();
    });
}

fn catch_signals() -> io::Result<()> {
    std::thread::Builder::new().spawn(end_if_stuck)?;
    for signal in SIGNALS {
        flag::register_conditional_default(signal, ENDS_AT_ONCE.clone())?;
        flag::register_usize(signal, PENDING.clone(), signal as usize)?;
    }
    Ok(())
}

fn end_if_stuck() {
    loop {
        let was_requested = is_requested();
        std::thread::sleep(TIME_TO_CLEAN_UP);
        if was_requested {
            end_if_requested();
        }
    }
}

/// Does something that may wait for a long time. A signal ends the process at once during it, so
/// the caller must have nothing left to clean up.
pub fn while_waiting<T>(wait: impl FnOnce() -> T) -> T {
    ENDS_AT_ONCE.store(true, Ordering::SeqCst);
    end_if_requested();
    let result = wait();
    ENDS_AT_ONCE.store(false, Ordering::SeqCst);
    result
}

/// Sleeps, but wakes early for a signal.
pub fn sleep(duration: Duration) {
    const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
    let start = Instant::now();
    while let Some(left) = duration.checked_sub(start.elapsed())
        && !is_requested()
    {
        std::thread::sleep(left.min(BETWEEN_LOOKS));
    }
}

pub fn is_requested() -> bool {
    PENDING.load(Ordering::SeqCst) != 0
}

/// For Ctrl-C that arrives as a key and not as a signal.
pub fn request() {
    PENDING.store(SIGINT as usize, Ordering::SeqCst);
}

/// Forgets Ctrl-C, because the debugger has dealt with it. Other signals still count.
pub fn dismiss() {
    let _ = PENDING.compare_exchange(SIGINT as usize, 0, Ordering::SeqCst, Ordering::SeqCst);
}

/// Ends the process by the signal itself, so that a shell's loop stops too.
pub fn end_if_requested() {
    if is_requested() {
        let _ =
            signal_hook::low_level::emulate_default_handler(PENDING.load(Ordering::SeqCst) as i32);
    }
}
