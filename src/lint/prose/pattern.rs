//! One word pattern of `phrases.txt`, whose head explains the notation.

use std::ops::Range;

use super::keys::{Keys, is_word_byte, token_length, tokens};

/// How often a part may repeat, and how many bytes `...` or a value may take. Both keep a match's cost
/// independent of the text's length.
const MOST_REPEATS: usize = 40;
const LONGEST_GAP: usize = 80;
const ENDINGS: [&str; 6] = ["", "s", "es", "d", "ed", "ing"];

pub enum Node {
    /// A word or some marks, as written.
    Text(&'static str),
    /// `word~`
    Inflected(&'static str),
    /// `word*`
    Prefix(&'static str),
    /// `[.,;]`
    Marks(&'static str),
    /// `<word>` and the like.
    Any(Kind),
    Gap,
    Group(Vec<Vec<Node>>),
    Capture(Box<Node>),
    Not(Box<Node>),
    Repeat(Box<Node>, Range<usize>),
}

#[derive(Clone, Copy)]
pub enum Kind {
    Start,
    End,
    Line,
    Space,
    Word,
    Mark,
    Number,
    Quoted,
    Term,
}

/// What a match may start with.
pub enum First {
    Text(&'static str),
    Start,
    Anything,
}

/// Words, and the length of the shortest.
pub struct Need {
    pub keys: Keys,
    shortest: usize,
}

pub struct Parser {
    pub rest: &'static str,
    /// Gives the pattern that `{name}` stands for.
    pub part: fn(&str) -> &'static str,
}

impl Parser {
    /// Reads alternatives up to a closing bracket or the end.
    pub fn group(&mut self) -> Node {
        let mut alternatives = vec![self.sequence()];
        while self.eat("|") {
            alternatives.push(self.sequence());
        }
        self.eat(")");
        Node::Group(alternatives)
    }

    fn sequence(&mut self) -> Vec<Node> {
        let mut nodes = Vec::new();
        loop {
            self.rest = self.rest.trim_ascii_start();
            if self.rest.is_empty() || self.rest.starts_with(['|', ')']) {
                return nodes;
            }
            let node = self.node();
            nodes.push(match () {
                () if self.eat("?") => Node::Repeat(node.into(), 0..1),
                () if self.eat("*") => Node::Repeat(node.into(), 0..MOST_REPEATS),
                () if self.eat("+") => Node::Repeat(node.into(), 1..MOST_REPEATS),
                () => node,
            });
        }
    }

    fn node(&mut self) -> Node {
        match () {
            () if self.eat("(=") => Node::Capture(self.group().into()),
            () if self.eat("(") => self.group(),
            () if self.eat("!") => Node::Not(self.node().into()),
            () if self.eat("...") => Node::Gap,
            () if self.eat("^") => Node::Any(Kind::Start),
            () if self.eat("$") => Node::Any(Kind::End),
            () if self.eat("\"") => Node::Text(self.until('"')),
            () if self.eat("[") => Node::Marks(self.until(']')),
            () if self.eat("{") => {
                let rest = (self.part)(self.until('}'));
                Self { rest, ..*self }.group()
            }
            () if self.eat("<") => Node::Any(match self.until('>') {
                "line" => Kind::Line,
                "space" => Kind::Space,
                "word" => Kind::Word,
                "mark" => Kind::Mark,
                "number" => Kind::Number,
                "quoted" => Kind::Quoted,
                "term" => Kind::Term,
                other => unreachable!("phrases.txt has no <{other}>"),
            }),
            () => {
                let end = self.rest.find([' ', '|', '(', ')', '?', '*', '+', '~']);
                let text;
                (text, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
                assert!(!text.is_empty(), "phrases.txt is wrong at {}", self.rest);
                match () {
                    () if self.eat("~") => Node::Inflected(text),
                    () if self.eat("*") => Node::Prefix(text),
                    () => Node::Text(text),
                }
            }
        }
    }

    fn eat(&mut self, mark: &str) -> bool {
        let rest = self.rest.strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn until(&mut self, mark: char) -> &'static str {
        let inner;
        (inner, self.rest) = self.rest.split_once(mark).expect("a bracket is closed");
        inner
    }
}

/// A search in one text. It gives each way to match to `next`, until that accepts one.
pub struct Search<'t> {
    pub text: &'t str,
    pub groups: Vec<Range<usize>>,
}

type Next<'n, 't> = &'n dyn Fn(&mut Search<'t>, usize) -> Option<usize>;

impl<'t> Search<'t> {
    /// Where a match of `node` that starts `at` ends.
    pub fn end_of(&mut self, node: &Node, at: usize) -> Option<usize> {
        self.node(node, at, &|_, end| Some(end))
    }

    fn sequence(&mut self, nodes: &[Node], at: usize, next: Next<'_, 't>) -> Option<usize> {
        match nodes {
            [] => next(self, at),
            [first, rest @ ..] => self.node(first, at, &|it, at| it.sequence(rest, at, next)),
        }
    }

    fn node(&mut self, node: &Node, at: usize, next: Next<'_, 't>) -> Option<usize> {
        let rest = self.text[at..].trim_ascii_start();
        let start = self.text.len() - rest.len();
        let ending = |stem: &str| rest.strip_prefix(stem).map(|it| &it[..word_length(it)]);
        let length = match node {
            Node::Text(text) => {
                let is_word = text.bytes().next_back().is_some_and(is_word_byte);
                (ending(text)?.is_empty() || !is_word).then_some(text.len())?
            }
            Node::Inflected(stem) => {
                stem.len() + ending(stem).filter(|it| ENDINGS.contains(it))?.len()
            }
            Node::Prefix(stem) => stem.len() + ending(stem)?.len(),
            Node::Marks(marks) => rest
                .chars()
                .next()
                .filter(|&c| marks.contains(c))?
                .len_utf8(),
            Node::Any(Kind::Start) => return (at == 0).then(|| next(self, at))?,
            Node::Any(Kind::End) => return rest.is_empty().then(|| next(self, at))?,
            Node::Any(Kind::Space) => return (start > at).then(|| next(self, at))?,
            Node::Any(Kind::Line) => {
                let line = at + self.text[at..start].find('\n')?;
                return next(self, line + 1);
            }
            Node::Any(kind) => kind.length(rest).filter(|&length| length > 0)?,
            Node::Gap => return self.gap(at, next),
            Node::Group(all) => {
                let mut possible = all.iter().filter(|nodes| match nodes.first() {
                    Some(Node::Text(text) | Node::Inflected(text) | Node::Prefix(text)) => {
                        rest.bytes().next() == text.bytes().next()
                    }
                    _ => true,
                });
                return possible.find_map(|nodes| self.sequence(nodes, at, next));
            }
            Node::Not(inner) => return self.end_of(inner, at).is_none().then(|| next(self, at))?,
            Node::Repeat(inner, times) => return self.repeat(inner, times.clone(), at, next),
            Node::Capture(inner) => {
                return self.node(inner, at, &|it, end| {
                    it.groups.push(start.min(end)..end);
                    next(it, end).or_else(|| it.groups.pop().and(None))
                });
            }
        };
        next(self, start + length)
    }

    fn repeat(
        &mut self,
        node: &Node,
        times: Range<usize>,
        at: usize,
        next: Next<'_, 't>,
    ) -> Option<usize> {
        let fewer = || times.start.saturating_sub(1)..times.end - 1;
        let more = (times.end > 0)
            .then(|| self.node(node, at, &|it, at| it.repeat(node, fewer(), at, next)));
        more.flatten()
            .or_else(|| (times.start == 0).then(|| next(self, at))?)
    }

    /// Passes over as little of the sentence as will do.
    fn gap(&mut self, from: usize, next: Next<'_, 't>) -> Option<usize> {
        let mut at = from;
        loop {
            if let Some(end) = next(self, at) {
                return Some(end);
            }
            let rest = self.text[at..].trim_start_matches(' ');
            let is_over =
                rest.is_empty() || rest.starts_with(['\n', '\r']) || rest.starts_with(". ");
            at = self.text.len() - rest.len() + token_length(rest.as_bytes());
            if is_over || at > from + LONGEST_GAP {
                return None;
            }
        }
    }
}

impl Kind {
    fn length(self, text: &str) -> Option<usize> {
        let run = |from: usize, fits: fn(&u8) -> bool| {
            from + text
                .bytes()
                .skip(from)
                .take(LONGEST_GAP)
                .take_while(fits)
                .count()
        };
        let first = *text.as_bytes().first()?;
        match self {
            Self::Word => Some(word_length(text)),
            Self::Mark => (!is_word_byte(first)).then(|| token_length(text.as_bytes())),
            Self::Term => first
                .is_ascii_alphabetic()
                .then(|| run(0, |&byte| is_word_byte(byte) || b"./-".contains(&byte))),
            Self::Quoted => {
                let inner = text.strip_prefix(['"', '\'', '`'])?;
                let mut near = inner
                    .bytes()
                    .take(LONGEST_GAP)
                    .take_while(|&it| it != b'\n');
                Some(near.position(|byte| byte == first)? + 2)
            }
            Self::Number => {
                let sign = usize::from(first == b'-');
                let digits = run(sign, |byte| byte.is_ascii_digit() || b",_".contains(byte));
                let whole = text[..digits].trim_end_matches([',', '_']).len();
                let fraction = run(whole + 1, u8::is_ascii_digit);
                let has_fraction = text[whole..].starts_with('.') && fraction > whole + 1;
                let is_number = text.as_bytes().get(sign)?.is_ascii_digit();
                is_number.then_some(if has_fraction { fraction } else { whole })
            }
            Self::Start | Self::End | Self::Line | Self::Space => None,
        }
    }
}

impl Node {
    /// Adds what a match may start with, and tells whether it may also be empty.
    pub fn firsts(&self, all: &mut Vec<First>) -> bool {
        match self {
            Self::Text(text) | Self::Inflected(text) | Self::Prefix(text) => {
                all.push(First::Text(text))
            }
            Self::Marks(marks) => all.extend(marks.matches(|_| true).map(First::Text)),
            Self::Any(Kind::Start) => all.push(First::Start),
            Self::Any(Kind::Line) => all.push(First::Text("\n")),
            Self::Any(Kind::Space) => all.push(First::Anything),
            Self::Any(Kind::Number) => all.extend(["0", "-"].map(First::Text)),
            Self::Any(_) | Self::Gap => all.push(First::Anything),
            Self::Not(_) => return true,
            Self::Capture(inner) => return inner.firsts(all),
            Self::Repeat(inner, times) => return inner.firsts(all) || times.start == 0,
            Self::Group(alternatives) => {
                let empty = alternatives
                    .iter()
                    .filter(|nodes| nodes.iter().all(|node| node.firsts(all)));
                return empty.count() > 0;
            }
        }
        false
    }

    /// Sets of words, of each of which a matching text has at least one.
    pub fn needs(&self) -> Vec<Need> {
        match self {
            Self::Text(text) | Self::Inflected(text) | Self::Prefix(text) => vec![Need {
                keys: tokens(text).take(1).map(|(_, key)| key).collect(),
                shortest: token_length(text.as_bytes()),
            }],
            Self::Any(Kind::Number) => Self::Text("0").needs(),
            Self::Capture(inner) => inner.needs(),
            Self::Repeat(inner, times) if times.start > 0 => inner.needs(),
            Self::Group(alternatives) if alternatives.len() == 1 => {
                alternatives[0].iter().flat_map(Self::needs).collect()
            }
            Self::Group(alternatives) => {
                // Long words are the rare ones.
                let rarest = |nodes: &Vec<Self>| {
                    nodes
                        .iter()
                        .flat_map(Self::needs)
                        .max_by_key(|it| it.shortest)
                };
                let either = |a: Option<Need>, b: Option<Need>| {
                    let (a, b) = a.zip(b)?;
                    Some(Need {
                        keys: a.keys.union(b.keys),
                        shortest: a.shortest.min(b.shortest),
                    })
                };
                alternatives
                    .iter()
                    .map(rarest)
                    .reduce(either)
                    .flatten()
                    .into_iter()
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| is_word_byte(byte)).count()
}
