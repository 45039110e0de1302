//! What a declared request or command is given, and how the bytes that it gets become content.

use std::sync::Arc;

use encoding_rs::{DecoderResult, Encoding};
use parking_lot::Mutex;

use crate::manifest::Manifest;
use crate::payload::Payload;
use crate::result::cut_note;
use crate::secrets::Secrets;
use crate::template::Values;

/// The most that is read of something that is useless in part: an image, or JSON to pick from.
const WHOLE_BYTES: usize = 5 * 1024 * 1024;
/// Read beyond a tool's cap, so that a secret which straddles the cut is still recognised.
const MARGIN_BYTES: usize = 64 * 1024;

/// One tool call, as its action sees it.
pub struct Job<'a> {
    pub manifest: &'a Manifest,
    pub values: Values<'a>,
    pub secrets: &'a Arc<Secrets>,
    /// The size at which the tool's result is cut.
    pub max_bytes: usize,
    /// True if a part of the output would be of no use.
    pub needs_whole: bool,
    /// Set by an action that has something to show if the call times out.
    #[cfg_attr(not(feature = "command"), expect(dead_code))]
    pub output_so_far: &'a Mutex<Option<Box<dyn Fn() -> String + Send>>>,
}

/// What an API or a program sent.
#[derive(Default)]
pub struct Bytes {
    pub bytes: Vec<u8>,
    pub is_partial: bool,
}

impl Job<'_> {
    /// How much to read. UTF-16 takes up to twice the room of the text that it becomes.
    pub fn read_limit(&self, needs_whole: bool) -> usize {
        if needs_whole {
            WHOLE_BYTES.max(self.max_bytes)
        } else {
            2 * self.max_bytes + MARGIN_BYTES
        }
    }

    /// Decodes by the byte order mark, or else as `charset`.
    pub fn set_text(
        &self,
        payload: &mut Payload,
        mut read: Bytes,
        charset: &'static Encoding,
        needs_whole: bool,
    ) {
        let limit = self.read_limit(needs_whole);
        read.is_partial |= read.bytes.len() > limit;
        read.bytes.truncate(limit);
        let (text, encoding, has_errors) = charset.decode(&read.bytes);
        if has_errors && !read.is_valid(encoding) {
            let name = encoding.name().to_lowercase();
            payload.notes.push(format!(
                "Some bytes were not valid {name}, and show as U+FFFD."
            ));
        }
        let mut text = text.into_owned();
        if read.is_partial {
            text = self.secrets.redact(text);
            text.truncate(
                text.floor_char_boundary(text.len().saturating_sub(self.secrets.margin())),
            );
            text += &cut_note(self.max_bytes);
        }
        payload.bytes = text.into_bytes();
        payload.is_partial = read.is_partial;
    }
}

impl Bytes {
    /// Keeps `chunk` up to `limit`.
    pub fn append(&mut self, chunk: &[u8], limit: usize) {
        let room = limit - self.bytes.len();
        self.bytes
            .extend_from_slice(&chunk[..chunk.len().min(room)]);
        self.is_partial |= chunk.len() > room;
    }

    pub fn has_byte_order_mark(&self) -> bool {
        Encoding::for_bom(&self.bytes).is_some()
    }

    /// True if `encoding` has a character for every byte. A part may stop in the middle of one.
    pub fn is_valid(&self, encoding: &'static Encoding) -> bool {
        let mut text = String::with_capacity(3 * self.bytes.len() + 16);
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (outcome, _) =
            decoder.decode_to_string_without_replacement(&self.bytes, &mut text, !self.is_partial);
        outcome == DecoderResult::InputEmpty
    }

    pub fn set_binary(self, payload: &mut Payload, media_type: &str) {
        let media_type = if media_type.is_empty() {
            "application/octet-stream"
        } else {
            media_type
        };
        payload.binary_type = Some(media_type.to_owned());
        payload.bytes = self.bytes;
        payload.is_partial = self.is_partial;
    }
}
