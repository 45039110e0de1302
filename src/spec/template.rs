//! Text with `{argument}` and `${VARIABLE}` placeholders.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Arg(String),
    Env(String),
    Text(String),
}

impl Piece {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl Template {
    /// Braces count only around a name: a word, or anything that `is_argument` knows.
    /// `{{name}}` is the text `{name}`, and so `${{NAME}}` is the text `${NAME}`.
    pub fn parse(text: &str, is_argument: impl Fn(&str) -> bool) -> Self {
        let mut template = Self::default();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            let (name, tail) = after.split_at(after.find(['{', '}']).unwrap_or(after.len()));
            let Some(tail) = tail
                .strip_prefix('}')
                .filter(|_| is_word(name) || is_argument(name))
            else {
                // The brace opens no placeholder, unless it is the first of an escaping pair.
                let escaped = after
                    .strip_prefix('{')
                    .and_then(|inner| inner.split_once("}}"));
                template.push_text(before);
                template.push_text("{");
                rest = match escaped.filter(|(name, _)| is_word(name) || is_argument(name)) {
                    Some((name, tail)) => {
                        template.push_text(name);
                        template.push_text("}");
                        tail
                    }
                    None => after,
                };
                continue;
            };
            match before.strip_suffix('$') {
                Some(before) => {
                    template.push_text(before);
                    template.0.push(Piece::Env(name.to_owned()));
                }
                None => {
                    template.push_text(before);
                    template.0.push(Piece::Arg(name.to_owned()));
                }
            }
            rest = tail;
        }
        template.push_text(rest);
        template
    }

    /// Spells `text` so that [`Self::parse`] finds no placeholder in it.
    pub fn escape(text: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            escaped.push_str(before);
            escaped.push('{');
            rest = match after.split_once('}').filter(|(name, _)| is_word(name)) {
                Some((name, tail)) => {
                    escaped.extend(["{", name, "}}"]);
                    tail
                }
                None => after,
            };
        }
        escaped + rest
    }

    /// `text` with each `{+name}` as `{name}`, and those names. In a URI, the plus allows `/`.
    pub fn without_pluses(text: &str) -> (String, Vec<String>) {
        let names = text
            .split("{+")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()));
        (text.replace("{+", "{"), names.collect())
    }

    /// Text that is taken as it stands.
    pub fn text(text: &str) -> Self {
        Self(vec![Piece::Text(text.to_owned())])
    }

    pub fn argument(name: &str) -> Self {
        Self(vec![Piece::Arg(name.to_owned())])
    }

    pub fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.0.push(Piece::Text(text.to_owned())),
        }
    }

    pub fn arg_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Arg(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn env_names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Env(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The whole text, if there is no placeholder.
    pub fn as_text(&self) -> Option<&str> {
        match self.0.as_slice() {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }
}

impl std::fmt::Display for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(&Self::escape(text)),
            Piece::Arg(name) => write!(f, "{{{name}}}"),
            Piece::Env(name) => write!(f, "${{{name}}}"),
        })
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}
