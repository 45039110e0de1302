//! Runs a declared command: an argument list, never a shell.

mod launch;
mod output;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use encoding_rs::UTF_8;
use process_wrap::tokio::ChildWrapper;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use crate::action::Job;
use crate::manifest::CommandPlan;
use crate::payload::Payload;
use output::{Output, last_words};

/// How long output may still arrive from what a finished program left running.
const LINGER: Duration = Duration::from_millis(100);

/// Ends the program, and all that it started, unless it has finished.
struct Running(Option<Box<dyn ChildWrapper>>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.start_kill();
        }
    }
}

pub async fn perform(plan: &CommandPlan, job: &Job<'_>) -> Result<Payload> {
    let program = job
        .values
        .text(&plan.program)?
        .context("The command's program is not set.")?;
    let input = plan
        .stdin
        .as_ref()
        .map(|input| job.values.text(input))
        .transpose()?
        .flatten();
    let mut running = Running(None);
    let child = running
        .0
        .insert(launch::start(plan, &program, input.is_some(), job)?);
    if let (Some(mut stdin), Some(input)) = (child.stdin().take(), input) {
        // A program may finish without reading its input.
        tokio::spawn(async move { stdin.write_all(input.as_bytes()).await });
    }
    let (stdout, stdout_read) = Output::read(child.stdout().take(), job.read_limit(true), job);
    let (stderr, stderr_read) = Output::read(child.stderr().take(), 0, job);
    let so_far = {
        let (outputs, secrets, max_bytes) = (
            [stderr.clone(), stdout.clone()],
            Arc::clone(job.secrets),
            job.max_bytes,
        );
        move || last_words(&outputs, &secrets, max_bytes)
    };
    *job.output_so_far.lock() = Some(Box::new(so_far.clone()));
    // Waits for the program itself, and not for what it started in the background.
    let code = child.inner_mut().wait().await?.code();
    running.0 = None;
    let _ = timeout(LINGER, async { tokio::join!(stdout_read, stderr_read) }).await;

    let ending = code.map_or("a signal".to_owned(), |code| format!("exit status {code}"));
    let Some(status) = code.filter(|code| plan.success_codes.contains(code)) else {
        bail!(
            format!("{program} ended with {ending}.\n{}", so_far())
                .trim_end()
                .to_owned()
        );
    };
    let mut payload = Payload {
        status,
        ending,
        ..Payload::default()
    };
    let read = stdout.take_start();
    if !read.bytes.contains(&0) || read.has_byte_order_mark() || read.is_valid(UTF_8) {
        job.set_text(&mut payload, read, UTF_8, job.needs_whole);
    } else {
        read.set_binary(&mut payload, "");
    }
    if status != 0 {
        let note = format!(
            "Ended with {}.\n{}",
            payload.ending,
            last_words(&[stderr], job.secrets, job.max_bytes)
        );
        payload.notes.push(note.trim_end().to_owned());
    }
    Ok(payload)
}
