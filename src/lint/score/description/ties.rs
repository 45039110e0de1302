//! Decides whether a sentence is about the tool.

use super::{ESTABLISHED, Reader};
use crate::lint::prose::{Class, Kind, Word};

/// What ties a sentence to the tool, in counts of words.
#[derive(Default)]
pub(super) struct Ties {
    pub to_topic: usize,
    to_earlier: usize,
    pub technical: usize,
    /// The technical words that are parts of an identifier.
    code: usize,
    /// Fields and credentials that nearly any tool has, which count neither for nor against.
    stock: usize,
    /// Words of the tool's own field, whichever other count has them too.
    pub kindred: usize,
    /// Words that fit any tool, cues and grammar aside.
    generic: usize,
    /// Specific words with none of those ties.
    pub loose: usize,
}

impl Ties {
    pub fn any(&self) -> bool {
        self.to_topic + self.to_earlier + self.technical + self.stock + self.kindred > 0
    }
}

impl Reader<'_, '_> {
    /// True for a sentence that can be the one that says what the tool does.
    pub(super) fn opens(&self, words: &[Word]) -> bool {
        let is_named = |word: &Word| {
            self.topic.contains(&word.stem)
                || word.is_specific()
                    && word.end - word.start > 3
                    && self.subject.name.lower.contains(self.prose.word(word))
        };
        let is_about_software = || {
            words.iter().any(|word| {
                word.class
                    .is(Class::ACTION | Class::PLAIN | Class::TECHNICAL)
            }) || self.is_foreign(words)
        };
        words.iter().any(is_named)
            || words[0].start == self.prose.words[0].start && is_about_software()
            || self.subject.sentences[0].kind == Kind::Heading
                && self.is_on_topic
                && is_about_software()
    }

    /// True for a later sentence that is still about the tool.
    pub(super) fn continues(&self, kind: Kind, cue: Class, words: &[Word], ties: &Ties) -> bool {
        let &Ties {
            to_topic,
            to_earlier,
            technical,
            code,
            stock,
            kindred,
            generic,
            loose,
        } = ties;
        if self.is_foreign(words) {
            let mut edges = words.iter().take(2).chain(words.iter().rev().take(2));
            let has_cue = cue.is(Class::CUE) || edges.any(|word| word.class.is(Class::CUE));
            let is_tied = to_topic > 0 && (to_topic + technical) * 10 >= loose;
            return !self.subject.is_english
                && (is_tied || self.is_on_topic && (has_cue || kind == Kind::Item));
        }
        // A sentence that starts with a verb of its own may be another tool's opening.
        if kind == Kind::Plain
            && words[0].class.is(Class::ACTION)
            && !cue.is(Class::CUE)
            && to_topic < 2
            && to_topic < loose + technical + stock
        {
            return to_topic == 1 && self.is_on_topic && loose <= 1;
        }
        if kind == Kind::Plain && to_topic < 2 && self.has_other_subject(words) {
            return false;
        }
        let weight = to_topic * 3 + to_earlier * 2 + technical;
        if !self.is_on_topic {
            let is_established = self.evidence.on_topic >= ESTABLISHED;
            return weight >= loose
                && (to_topic >= 2
                    || cue.is(Class::CUE) && kindred >= 2
                    || to_topic == 1
                        && (is_established || kind == Kind::Item && weight >= loose * 2));
        }
        let refers_back = words
            .iter()
            .take(4)
            .skip(1)
            .any(|word| matches!(self.prose.word(word), "its" | "their" | "each"));
        let is_tied = to_topic + to_earlier > 0 && weight * 3 >= loose * 2;
        let is_kindred = cue.is(Class::CUE) && kindred > 0 && kindred * 3 + stock >= loose;
        is_tied
            || is_kindred
            || match kind {
                // Words such as "path" and "price" fit too many texts to be a tie by themselves.
                Kind::Item | Kind::Code => code > 0 && (technical >= loose || cue.is(Class::CUE)),
                _ if cue.is(Class::NEED) => {
                    self.names_credential(words, loose) || code >= 2 && technical >= loose
                }
                _ if cue.is(Class::RESULT) => {
                    let fields = technical + stock;
                    ((technical >= 4 || code >= 2) && fields >= loose
                        || refers_back && fields > 0 && fields * 2 >= loose)
                        && fields > generic
                }
                _ => code >= 3 && technical > loose * 2,
            }
    }

    /// True for "The coach said ..." and "Managers review ...", which speak of something else.
    pub(super) fn has_other_subject(&self, words: &[Word]) -> bool {
        let mut subject = words
            .iter()
            .skip_while(|word| matches!(self.prose.word(word), "the" | "a" | "an" | "our" | "my"))
            .take(2)
            .take_while(|word| !word.class.is(Class::FUNCTION | Class::CUE))
            .peekable();
        subject.peek().is_some_and(|word| word.class == Class::NONE)
            && subject.all(|word| !self.topic.contains(&word.stem) && !self.is_code(word))
    }

    /// True for "status" in `get_status`, but not for "id" in `get_user_by_id`.
    fn is_named_after(&self, word: &Word) -> bool {
        let name = self.subject.name;
        let mut object = name.words.iter().take_while(|own| name.word(own) != "by");
        object.any(|own| own.stem == word.stem)
    }

    /// True for "a GitHub token" and "BILLING_KEY". Just "a token" could be said of any tool, so
    /// it counts only where the spec bears it out or the description has shown that it knows more.
    fn names_credential(&self, words: &[Word], loose: usize) -> bool {
        let tool = self.subject.tool;
        let is_credential = |word: &Word| word.class.is(Class::CREDENTIAL) && word.is_specific();
        let is_proper_noun = |word: &Word| {
            word.class == Class::NONE
                && self.prose.text[word.start..].starts_with(char::is_uppercase)
        };
        let follows_result = self.evidence.result > 0.0
            && self.subject.is_english
            && !self.held.iter().any(|(cue, _)| cue.is(Class::RESULT));
        words.iter().any(is_credential)
            && (follows_result
                || loose <= 3 && words.iter().skip(1).any(is_proper_noun)
                || words.iter().any(|word| self.is_code(word))
                || !tool.scopes.is_empty()
                || !tool.env_names().is_empty())
    }

    fn is_code(&self, word: &Word) -> bool {
        let text = self.prose.text;
        text[word.end..].starts_with(['_', '`']) || text[..word.start].ends_with('_')
    }

    pub(super) fn ties(&self, words: &[Word]) -> Ties {
        let mut ties = Ties::default();
        for word in words.iter().filter(|word| {
            !word
                .class
                .is(Class::FUNCTION | Class::FOREIGN | Class::CUE | Class::NUMBER)
        }) {
            let is_code = self.is_code(word);
            ties.code += usize::from(is_code && word.is_specific());
            ties.kindred += usize::from(word.is_specific() && self.fields.has(word.stem));
            let is_stock = word.class.is(Class::STOCK | Class::CREDENTIAL) && !is_code;
            match () {
                () if is_stock && !self.is_named_after(word) => ties.stock += 1,
                () if self.topic.contains(&word.stem) => ties.to_topic += 1,
                () if !word.is_specific() => ties.generic += 1,
                () if word.class.is(Class::ACTION)
                    && !word.class.is(Class::TECHNICAL)
                    && !is_code => {}
                () if word.class.is(Class::TECHNICAL) || is_code => ties.technical += 1,
                () if self.said.contains(&word.stem) => ties.to_earlier += 1,
                () => ties.loose += 1,
            }
        }
        ties
    }

    fn is_foreign(&self, words: &[Word]) -> bool {
        let is_english = |word: &Word| {
            word.class.is(Class::FUNCTION | Class::CUE)
                && !word.class.is(Class::FOREIGN)
                && word.end - word.start > 2
        };
        !self.prose.are_english(words)
            && (!self.subject.is_english && !words.iter().any(is_english)
                || words.iter().any(|word| word.class.is(Class::IDEOGRAPH)))
    }
}
