//! Which words a text has, roughly: enough to tell that most phrases cannot be in it.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::OnceLock;

/// A token's first three bytes, which a word's endings leave alone, hashed to a number below
/// [`KEYS`]. All numbers have one key.
pub type Key = usize;
pub const KEYS: usize = 512;

/// A set of keys.
#[derive(Clone, Copy, Default)]
pub struct Keys([u64; KEYS / 64]);

/// A text's tokens.
#[derive(Clone)]
pub struct Index {
    /// Where each starts, and its key.
    pub tokens: Vec<(usize, Key)>,
    pub keys: Keys,
}

/// A text in lower case, which is indexed once, however many tables are sought in it.
pub struct Lower {
    text: String,
    index: OnceLock<Index>,
}

/// What phrases can be sought in.
pub trait Haystack {
    fn text(&self) -> &str;

    fn index(&self) -> Cow<'_, Index> {
        Cow::Owned(Index::of(self.text()))
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of the digits, word or white space that a text starts with, or else of its first
/// character.
#[inline]
pub fn token_length(text: &[u8]) -> usize {
    let run = |fits: fn(u8) -> bool| 1 + text[1..].iter().take_while(|&&it| fits(it)).count();
    match *text {
        [] => 0,
        [b'0'..=b'9', ..] => run(|it| it.is_ascii_digit()),
        [first, ..] if is_word_byte(first) => run(is_word_byte),
        [first, ..] if first.is_ascii_whitespace() => run(|it| it.is_ascii_whitespace()),
        [first, ..] => (first.leading_ones() as usize).max(1),
    }
}

/// Where each token starts, and its key.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, Key)> {
    let (text, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(|&byte| byte != b' ')?;
        at = start + token_length(&text[start..]);
        let first = match text[start..at] {
            [b'0'..=b'9', ..] | [] => [0; 4],
            [first, ..] if first.is_ascii_whitespace() => [b'\n', 0, 0, 0],
            [a] => [a, 0, 0, 0],
            [a, b] => [a, b, 0, 0],
            [a, b, c, ..] => [a, b, c, 0],
        };
        let hash = u32::from_le_bytes(first).wrapping_mul(0x9e37_79b1);
        Some((start, (hash >> (u32::BITS - KEYS.ilog2())) as Key))
    })
}

impl Index {
    pub fn of(text: &str) -> Self {
        let mut all = Vec::with_capacity(text.len() / 4 + 1);
        all.extend(tokens(text));
        let keys = all.iter().map(|&(_, key)| key).collect();
        Self { tokens: all, keys }
    }
}

impl Keys {
    pub fn meets(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(other.0)
            .any(|(own, other)| own & other != 0)
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut set = Self::default();
        for key in keys {
            set.0[key / 64] |= 1 << (key % 64);
        }
        set
    }
}

impl Lower {
    /// Only ASCII letters change, so that offsets are the same in both texts.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_ascii_lowercase(),
            index: OnceLock::new(),
        }
    }
}

impl Deref for Lower {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Haystack for Lower {
    fn text(&self) -> &str {
        self
    }

    fn index(&self) -> Cow<'_, Index> {
        Cow::Borrowed(self.index.get_or_init(|| Index::of(self)))
    }
}

impl Haystack for str {
    fn text(&self) -> &str {
        self
    }
}

impl Haystack for String {
    fn text(&self) -> &str {
        self
    }
}
