//! A server that runs as a child process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::time::timeout;

use super::Process;
use super::listener::Relay;
use super::message::{Failure, MAX_MESSAGE_BYTES, Message, parse_message, too_large};
use crate::diagnostic::{Diagnostic, Result, display_name};

/// How long a server gets to leave after each request to. Most need a few milliseconds.
const GRACE: Duration = Duration::from_millis(300);
/// How long after SIGTERM for one that has worked, and may have a database to close.
const TEARDOWN: Duration = Duration::from_secs(6);
const STDERR_BYTES: usize = 8192;
const STDERR_LINES: usize = 30;

pub struct Child {
    process: Box<dyn ChildWrapper>,
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    stderr: Arc<Mutex<Vec<u8>>>,
    noise: Option<String>,
    #[cfg(unix)]
    _group: crate::children::Watched,
}

impl Process {
    /// The file that the command names, looked up in the process's own PATH.
    pub fn program(&self) -> Option<PathBuf> {
        let mut variables = self.env.iter().rev();
        let path = variables.find(|(name, _)| name == "PATH" || cfg!(windows) && name == "Path");
        which::which_in(&self.command, path.map(|(_, path)| path), &self.cwd).ok()
    }
}

impl Child {
    pub fn spawn(process: &Process, relay: Option<Relay>) -> Result<Self> {
        if !process.cwd.is_dir() {
            let folder = display_name(&process.cwd);
            return Err(Diagnostic::error(format!("there is no folder {folder}"))
                .help("correct the server's `cwd`")
                .into());
        }
        let command = Path::new(&process.command);
        let program = process.program().ok_or_else(|| {
            Diagnostic::error(format!("the command `{}` was not found", command.display()))
                .help("install it, or give the absolute path of an executable file")
        })?;
        Self::start(&program, process, relay)
            .map_err(|error| Diagnostic::io("start", command, &error).into())
    }

    fn start(program: &Path, process: &Process, relay: Option<Relay>) -> io::Result<Self> {
        let mut command = CommandWrap::with_new(program, |command| {
            command
                .args(&process.args)
                .current_dir(&process.cwd)
                .env_clear()
                .envs(process.env.iter().cloned())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        });
        command.wrap(KillOnDrop);
        // In a group of its own, so that all it started can be ended.
        #[cfg(unix)]
        let (mut process, _group) = crate::children::watch(
            || {
                command
                    .wrap(process_wrap::tokio::ProcessGroup::leader())
                    .spawn()
            },
            |child| child.id().map(|id| -id.cast_signed()),
        )?;
        #[cfg(windows)]
        let mut process = command.wrap(process_wrap::tokio::JobObject).spawn()?;
        let (Some(stdout), Some(pipe)) = (process.stdout().take(), process.stderr().take()) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let stderr = Arc::default();
        match relay {
            Some(relay) => tokio::spawn(relay_lines(pipe, relay)),
            None => tokio::spawn(keep_tail(pipe, Arc::clone(&stderr))),
        };
        Ok(Self {
            stdin: process.stdin().take(),
            stdout: BufReader::with_capacity(64 << 10, stdout),
            process,
            stderr,
            noise: None,
            #[cfg(unix)]
            _group,
        })
    }

    /// A server that has gone shows when its reply is read, after what it still printed.
    pub async fn send(&mut self, message: String) -> Result<(), Failure> {
        let stdin = self.stdin.as_mut().ok_or(Failure::Closed)?;
        let _ = stdin.write_all((message + "\n").as_bytes()).await;
        Ok(())
    }

    pub async fn receive(&mut self) -> Result<Message, Failure> {
        let mut line = Vec::new();
        loop {
            line.clear();
            let mut limited = (&mut self.stdout).take(MAX_MESSAGE_BYTES as u64);
            let read = tokio::select! {
                biased;
                read = limited.read_until(b'\n', &mut line) => read,
                // A child that it left behind may hold the pipe open.
                () = crash(self.process.inner_mut()) => Ok(0),
            };
            match read {
                Ok(0) | Err(_) => return Err(Failure::Closed),
                Ok(MAX_MESSAGE_BYTES) => return Err(too_large()),
                Ok(_) => {}
            }
            if let Some(message) = parse_message(&line) {
                return Ok(message);
            }
            if self.noise.is_none() && !line.trim_ascii().is_empty() {
                self.noise = Some(String::from_utf8_lossy(&line).into_owned());
            }
        }
    }

    pub fn noise(&self) -> Option<&str> {
        self.noise.as_deref()
    }

    pub async fn stderr(&self) -> String {
        catch_up().await;
        let tail = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&tail);
        let text = anstream::adapter::strip_str(&text).to_string();
        let lines: Vec<&str> = text.trim().lines().collect();
        lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n")
    }

    pub async fn ending(&mut self) -> String {
        match self.exit().await.map(|status| (status.code(), status)) {
            Some((Some(code), _)) => format!("exited with status {code}"),
            Some((None, status)) => format!("was ended by {status}"),
            None => "closed its stdout".to_owned(),
        }
    }

    /// The protocol's sequence: close stdin, then SIGTERM, then SIGKILL.
    pub async fn close(&mut self, has_worked: bool) {
        self.stdin = None;
        if self.exit().await.is_none() {
            #[cfg(unix)]
            let _ = self.process.signal(signal_hook::consts::SIGTERM);
            let patience = if has_worked { TEARDOWN } else { GRACE };
            let _ = timeout(patience, self.process.inner_mut().wait()).await;
        }
        // Even after an exit: a launcher such as npx can leave its children behind.
        let _ = self.process.start_kill();
        self.exit().await;
        catch_up().await;
    }

    async fn exit(&mut self) -> Option<ExitStatus> {
        let leader = self.process.inner_mut();
        timeout(GRACE, leader.wait()).await.ok()?.ok()
    }
}

/// Lets the reader of stderr take what is already in the pipe.
async fn catch_up() {
    for _ in 0..2 {
        tokio::task::yield_now().await;
    }
}

/// Ends once a process has failed. One that exits cleanly may be a launcher whose child serves.
async fn crash(process: &mut dyn ChildWrapper) {
    if process.wait().await.is_ok_and(|status| status.success()) {
        std::future::pending::<()>().await;
    }
    // What it wrote last is read first.
    tokio::task::yield_now().await;
}

async fn relay_lines(pipe: ChildStderr, relay: Relay) {
    let mut pipe = BufReader::new(pipe);
    let mut line = Vec::new();
    while let Ok(1..) = ((&mut pipe)
        .take(MAX_MESSAGE_BYTES as u64)
        .read_until(b'\n', &mut line))
    .await
    {
        relay.log(&String::from_utf8_lossy(&line));
        line.clear();
    }
}

async fn keep_tail(mut pipe: ChildStderr, tail: Arc<Mutex<Vec<u8>>>) {
    let mut chunk = vec![0; 64 << 10];
    while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend_from_slice(&chunk[..length]);
        if let Some(excess @ 1..) = tail.len().checked_sub(STDERR_BYTES) {
            // Cut between words: half a secret could no longer be recognised and hidden.
            let word = tail[excess..].iter().position(u8::is_ascii_whitespace);
            tail.drain(..excess + word.unwrap_or(0));
        }
    }
}
