//! Splits prose into sentences, and sees the headings, lists and code among them.

use std::ops::Range;

use super::{Class, Prose, Word};

#[derive(Clone, Debug)]
pub struct Sentence {
    /// Indexes into the prose's words.
    pub words: Range<usize>,
    pub span: Range<usize>,
    pub kind: Kind,
    /// The classes of the words in the heading that it stands under.
    pub heading: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// A few words and a colon, or a Markdown heading.
    Heading,
    /// A bullet, or a line under a heading.
    Item,
    Code,
}

impl Prose<'_> {
    pub fn sentences(&self) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        let (mut first, mut heading, mut in_code, mut in_list) = (0, None, false, false);
        let mut depth = 0;
        let mut lead = &self.text[..self.words.first().map_or(0, |word| word.start)];
        for (index, word) in self.words.iter().enumerate() {
            let next = self.words.get(index + 1);
            let gap =
                &self.text[word.end..next.map_or(self.text.len(), |next| next.start.max(word.end))];
            // Nearly every gap is a space before a lowercase letter, which ends nothing.
            let following = self.text.as_bytes().get(word.end + 1);
            if gap == " " && following.is_some_and(u8::is_ascii_lowercase) {
                continue;
            }
            let is_label =
                index - first < 4 && gap.trim_start_matches('*').starts_with([':', '：']);
            let is_heading = gap.contains('\n') && lead.trim_end().ends_with('#')
                || is_label
                    && (gap.contains('\n')
                        || self.words[first..=index]
                            .iter()
                            .all(|word| !word.is_specific())
                            && self.is_capital(&self.words[first]));
            if !is_heading && next.is_some_and(|next| !self.ends_sentence(word, gap, next)) {
                continue;
            }
            in_code ^= lead.len() >= 3 && lead.matches("```").count() % 2 == 1;
            if lead.contains('\n') {
                in_list = lead
                    .rsplit('\n')
                    .next()
                    .is_some_and(|indent| indent.contains(['-', '*', '•']));
            }
            if lead.matches('\n').count() > 1
                && sentences
                    .last()
                    .is_some_and(|last: &Sentence| last.kind != Kind::Heading)
            {
                heading = None;
            }
            let follows_heading = sentences
                .last()
                .is_some_and(|last| last.kind == Kind::Heading);
            if let Some((_, line)) = lead.rsplit_once('\n') {
                let indent = line.len() - line.trim_start().len();
                if follows_heading {
                    depth = indent;
                } else if indent < depth && !in_list {
                    heading = None;
                }
            } else if follows_heading {
                depth = 0;
            }
            let kind = match () {
                () if in_code => Kind::Code,
                () if is_heading => Kind::Heading,
                () if (in_list || heading.is_some())
                    && (lead.contains('\n') || follows_heading) =>
                {
                    Kind::Item
                }
                () => Kind::Plain,
            };
            let words = &self.words[first..=index];
            if kind == Kind::Heading {
                heading = Some(words.iter().fold(Class::NONE, |all, word| all | word.class));
            }
            let span = words[0].start..word.end;
            sentences.push(Sentence {
                words: first..index + 1,
                span,
                kind,
                heading: heading.filter(|_| kind != Kind::Plain).unwrap_or_default(),
            });
            (first, lead) = (index + 1, gap);
        }
        sentences
    }

    pub fn words_of(&self, sentence: &Sentence) -> &[Word] {
        &self.words[sentence.words.clone()]
    }

    /// True for `Word`, but not for `word` or `WORD`.
    pub fn is_capital(&self, word: &Word) -> bool {
        let mut letters = self.text[word.start..word.end].chars();
        letters.next().is_some_and(char::is_uppercase) && !letters.any(char::is_uppercase)
    }

    fn ends_sentence(&self, word: &Word, gap: &str, next: &Word) -> bool {
        if gap == " " || gap == ") " {
            // The full stop was left out, as in "Lists users Returns their names".
            return next.class.is(Class::FUNCTION | Class::CUE)
                && self.is_capital(next)
                && !word.class.is(Class::FUNCTION | Class::IDEOGRAPH)
                && !self.is_capital(word);
        }
        if gap.contains('\n') {
            let is_wrapped = gap.trim_matches([' ', '\r', ',']) == "\n"
                && !self.text[next.start..]
                    .starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit() || !c.is_ascii())
                && !self.text[next.start..]
                    .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
                    .trim_start()
                    .starts_with([':', '(']);
            return !is_wrapped;
        }
        let is_abbreviation = matches!(
            self.word(word),
            "g" | "e" | "eg" | "vs" | "np" | "ex" | "approx" | "incl"
        );
        gap.contains(['。', '！', '？'])
            || gap.contains(['.', '!', '?'])
                && gap.contains(' ')
                && !is_abbreviation
                && !gap.contains(',')
    }
}
