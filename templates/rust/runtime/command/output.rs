//! What a program prints: its start for a result, and its end for an error.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::task::JoinHandle;

use crate::action::{Bytes, Job};
use crate::secrets::Secrets;

/// Left in a result for the line that says how the program ended.
const HEADING_BYTES: usize = 400;
const CUT: &str = "[The start is cut.]\n";

#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    head: Bytes,
    tail: Bytes,
}

impl Output {
    /// Reads to the end, so that the program is never stopped halfway.
    pub fn read(
        pipe: Option<impl AsyncRead + Unpin + Send + 'static>,
        head_limit: usize,
        job: &Job<'_>,
    ) -> (Self, JoinHandle<()>) {
        let (output, tail_limit) = (Self::default(), job.read_limit(false));
        let shared = output.clone();
        let reading = tokio::spawn(async move {
            let (Some(mut pipe), mut chunk) = (pipe, vec![0; 64 * 1024]) else {
                return;
            };
            while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
                let Kept { head, tail } = &mut *shared.0.lock();
                head.append(&chunk[..length], head_limit);
                tail.bytes.extend_from_slice(&chunk[..length]);
                if tail.bytes.len() > 2 * tail_limit {
                    tail.bytes.drain(..tail.bytes.len() - tail_limit);
                    tail.is_partial = true;
                }
            }
        });
        (output, reading)
    }

    pub fn take_start(&self) -> Bytes {
        let head = &self.0.lock().head;
        Bytes {
            bytes: head.bytes.clone(),
            is_partial: head.is_partial,
        }
    }

    /// The last `room` bytes, where a failing program names the cause.
    fn end(&self, room: usize, secrets: &Secrets) -> String {
        let tail = &self.0.lock().tail;
        let text = secrets.redact(String::from_utf8_lossy(&tail.bytes).trim_end().to_owned());
        let start =
            text.len()
                .saturating_sub(room)
                .max(if tail.is_partial { secrets.margin() } else { 0 });
        if start == 0 && !tail.is_partial {
            return text;
        }
        format!("{CUT}{}", &text[text.ceil_char_boundary(start)..])
    }
}

/// The ends of the outputs, which share the room in one result.
pub fn last_words(outputs: &[Output], secrets: &Secrets, max_bytes: usize) -> String {
    let used: Vec<&Output> = outputs
        .iter()
        .filter(|output| !output.0.lock().tail.bytes.is_empty())
        .collect();
    let room = max_bytes.saturating_sub(HEADING_BYTES).max(max_bytes / 2);
    let ends: Vec<String> = used
        .iter()
        .map(|output| output.end(room / used.len(), secrets))
        .collect();
    ends.join("\n")
}
