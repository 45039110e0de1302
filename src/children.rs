//! Ends the processes that bob-mcp started when a signal ends bob-mcp.
//!
//! Ctrl-C misses a child that has a process group of its own, and `kill` misses every child.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Until it is dropped, a signal ends the process or the group.
pub struct Watched(Option<i32>);

pub fn spawn(command: &mut Command) -> io::Result<(Child, Watched)> {
    watch(|| command.spawn(), |child| Some(child.id().cast_signed()))
}

/// `target` gives what kill(2) takes: a process's ID, or a group's with a minus.
pub fn watch<T>(
    spawn: impl FnOnce() -> io::Result<T>,
    target: impl FnOnce(&T) -> Option<i32>,
) -> io::Result<(T, Watched)> {
    #[cfg(unix)]
    {
        static HANDLER: std::sync::Once = std::sync::Once::new();
        HANDLER.call_once(handle_signals);
    }
    let mut live = live();
    let child = spawn()?;
    let target = target(&child);
    live.extend(target);
    Ok((child, Watched(target)))
}

impl Drop for Watched {
    fn drop(&mut self) {
        live().retain(|&target| Some(target) != self.0);
    }
}

fn live() -> MutexGuard<'static, Vec<i32>> {
    static LIVE: Mutex<Vec<i32>> = Mutex::new(Vec::new());
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn handle_signals() {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM]) else {
        return;
    };
    std::thread::spawn(move || {
        for signal in &mut signals {
            let live = live();
            for &target in live.iter() {
                // A build tool gets the chance to clean up. A server's group may ignore that.
                let ending = if target < 0 {
                    Signal::SIGKILL
                } else {
                    Signal::SIGTERM
                };
                let _ = kill(Pid::from_raw(target), ending);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
