//! The parts of a request's path that say what it is about.

use crate::spec::Piece;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment<'a> {
    Fixed(&'a str),
    Argument(&'a str),
}

impl<'a> Segment<'a> {
    pub fn fixed(&self) -> Option<&'a str> {
        match self {
            Self::Fixed(text) => Some(text),
            Self::Argument(_) => None,
        }
    }
}

pub fn segments(piece: &Piece) -> Vec<Segment<'_>> {
    match piece {
        Piece::Arg(name) => vec![Segment::Argument(name)],
        Piece::Env(_) => Vec::new(),
        Piece::Text(text) => {
            let parts = text.split('/').map(|part| part.trim_end_matches(".json"));
            let parts = parts.filter(|part| part.contains(char::is_alphabetic));
            parts.map(Segment::Fixed).collect()
        }
    }
}
