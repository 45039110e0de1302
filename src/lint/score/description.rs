//! The description's share of the score: action, purpose and use, prerequisites and result.
//!
//! Only new, specific words earn points, and only in a sentence that is about the tool.

use foldhash::HashSet;

use super::{Mark, Part};
use crate::lint::prose::{Class, Kind, Prose, Sentence, Stem, Word};
use crate::lint::subject::Subject;

/// The new, specific words that each part has, and the words that earned nothing.
#[derive(Debug, Default)]
struct Evidence {
    action: f64,
    usage: f64,
    detail: f64,
    prerequisites: f64,
    result: f64,
    on_topic: f64,
    off_topic: f64,
}

/// Follows the topic from sentence to sentence.
struct Reader<'s, 'a> {
    subject: &'s Subject<'a>,
    /// The words of the tool's name, title and parameters, and of its opening sentence.
    topic: HashSet<Stem>,
    said: HashSet<Stem>,
    /// Whether the last sentence was about the tool, so that the next may lean on it.
    is_on_topic: bool,
    evidence: Evidence,
}

pub(super) fn marks(subject: &Subject<'_>) -> [Mark; 4] {
    let mut evidence = Reader::new(subject).read();
    if std::env::var_os("DUMP").is_some() {
        eprintln!("{}\t{:?}", subject.tool.name, evidence);
    }
    let outputs = subject
        .schemas
        .iter()
        .filter(|schema| !schema.is_input)
        .count();
    evidence.result += outputs.saturating_sub(1).min(6) as f64;

    // Padding costs the model's attention, so it thins out what was earned.
    let focus = 1.0 - 0.4 * evidence.off_topic / (evidence.on_topic + evidence.off_topic).max(1.0);
    let mark = |part, weight, words: f64, enough: f64| Mark {
        part,
        weight,
        earned: focus * (words / enough).min(1.0).sqrt(),
        is_missing: words == 0.0,
    };
    let Evidence {
        action,
        usage,
        detail,
        prerequisites,
        result,
        ..
    } = evidence;
    [
        mark(Part::Action, 40.0, action, 10.0),
        mark(Part::Use, 25.0, usage + detail, 20.0),
        mark(Part::Prerequisites, 12.0, prerequisites, 3.0),
        mark(Part::Result, 23.0, result, 5.0),
    ]
}

impl<'s, 'a> Reader<'s, 'a> {
    fn new(subject: &'s Subject<'a>) -> Self {
        let mut topic: HashSet<Stem> = subject
            .name
            .words
            .iter()
            .filter(|word| !word.class.is(Class::EMPTY))
            .map(|word| word.stem)
            .collect();
        let others = subject
            .params
            .iter()
            .map(|param| param.name)
            .chain(subject.tool.title.as_deref());
        for prose in others.map(Prose::new) {
            topic.extend(
                prose
                    .words
                    .iter()
                    .filter(|word| word.is_specific())
                    .map(|word| word.stem),
            );
        }
        let said =
            HashSet::with_capacity_and_hasher(subject.description.words.len(), Default::default());
        Self {
            subject,
            topic,
            said,
            is_on_topic: true,
            evidence: Evidence::default(),
        }
    }

    fn read(mut self) -> Evidence {
        let prose = &self.subject.description;
        for sentence in self
            .subject
            .sentences
            .iter()
            .filter(|sentence| sentence.kind != Kind::Heading)
        {
            let words = prose.words_of(sentence);
            let (head, tail) = words.split_at(self.run_on(words).unwrap_or(words.len()));
            self.take(sentence, head);
            if !tail.is_empty() {
                self.take(sentence, tail);
            }
        }
        self.evidence
    }

    /// Where a capital letter suggests that another sentence follows with no full stop between.
    fn run_on(&self, words: &[Word]) -> Option<usize> {
        let prose = &self.subject.description;
        (2..words.len().saturating_sub(4)).find(|&at| {
            let (last, word) = (&words[at - 1], &words[at]);
            prose.is_capital(word)
                && matches!(
                    prose.text.get(last.end..word.start),
                    Some(" " | ") " | "\" " | "' ")
                )
                && !last.class.is(Class::FUNCTION)
                && !self.topic.contains(&word.stem)
                && !prose.is_capital(&words[at + 1])
        })
    }

    fn take(&mut self, sentence: &Sentence, words: &[Word]) {
        let is_opening = self.evidence.action == 0.0;
        let is_relevant = !is_word_salad(&self.subject.description, sentence.kind, words)
            && if is_opening {
                self.opens(words)
            } else {
                self.continues(sentence, words)
            };
        let worth = if is_relevant {
            self.worth(words, is_opening)
        } else {
            0.0
        };
        self.is_on_topic =
            is_relevant || sentence.kind != Kind::Plain && self.is_on_topic && words.len() < 6;
        if worth == 0.0 {
            self.evidence.off_topic += words.len() as f64;
            return;
        }
        self.evidence.on_topic += words.len() as f64;
        if is_opening {
            self.topic.extend(
                words
                    .iter()
                    .filter(|word| word.is_specific() && !word.class.is(Class::NUMBER))
                    .map(|word| word.stem),
            );
            self.evidence.action = worth;
            // One sentence may also say what for, or what comes back.
            let after = |class| {
                words
                    .iter()
                    .skip(2)
                    .skip_while(|word| !word.class.is(class))
                    .filter(|word| word.is_specific())
                    .count() as f64
            };
            self.evidence.result += after(Class::RESULT).min(worth) / 2.0;
            self.evidence.detail += (worth - 10.0).max(0.0);
            return;
        }
        let first_cue = words
            .iter()
            .take(4)
            .map(|word| word.class)
            .find(|class| class.is(Class::CUE));
        let any = |class| words.iter().any(|word| word.class.is(class));
        let cue = first_cue
            .filter(|_| !sentence.heading.is(Class::CUE))
            .unwrap_or(sentence.heading);
        let evidence = &mut self.evidence;
        let part = match () {
            () if cue.is(Class::RESULT) => &mut evidence.result,
            () if cue.is(Class::NEED) => &mut evidence.prerequisites,
            () if cue.is(Class::USE) => &mut evidence.usage,
            () if any(Class::RESULT) => &mut evidence.result,
            () if any(Class::NEED) => &mut evidence.prerequisites,
            () => &mut evidence.detail,
        };
        *part += worth;
    }

    /// True for a sentence that can be the one that says what the tool does.
    fn opens(&self, words: &[Word]) -> bool {
        let has_verb = words
            .iter()
            .take(4)
            .any(|word| word.class.is(Class::ACTION));
        let is_related = words.iter().any(|word| self.topic.contains(&word.stem));
        is_related
            || self.is_on_topic
                && (has_verb
                    || self.technical(words) >= 2
                    || !self.subject.is_english && self.is_foreign(words))
    }

    /// True for a later sentence that is still about the tool.
    fn continues(&self, sentence: &Sentence, words: &[Word]) -> bool {
        let specific = words.iter().filter(|word| word.is_specific()).count();
        let is_anchor = |word: &&Word| {
            self.topic.contains(&word.stem) && (word.is_specific() || self.is_on_topic)
        };
        let anchors = words.iter().filter(is_anchor).count();
        if !self.is_on_topic {
            return anchors >= 2 && anchors * 4 >= specific;
        }
        let has_cue = sentence.heading.is(Class::CUE)
            || words.iter().take(3).any(|word| word.class.is(Class::CUE));
        let technical = self.technical(words);
        if anchors > 0 && (anchors * 2 + technical) * 4 >= specific {
            return true;
        }
        if self.is_foreign(words) {
            return !self.subject.is_english
                && (anchors > 0
                    || sentence.kind != Kind::Plain
                    || words.iter().any(|word| word.class.is(Class::CUE)));
        }
        let names_credential = words
            .iter()
            .any(|word| word.class.is(Class::CREDENTIAL) && word.is_specific());
        match sentence.kind {
            Kind::Plain if has_cue => {
                names_credential || technical >= 2 && technical * 4 >= specific
            }
            Kind::Plain => technical >= 2 && technical * 2 >= specific,
            _ => true,
        }
    }

    fn technical(&self, words: &[Word]) -> usize {
        let text = self.subject.description.text;
        let is_code = |word: &Word| {
            text[word.end..].starts_with(['_', '`']) || text[..word.start].ends_with('_')
        };
        words
            .iter()
            .filter(|word| word.is_specific() && word.class.is(Class::TECHNICAL) || is_code(word))
            .count()
    }

    fn is_foreign(&self, words: &[Word]) -> bool {
        let prose = &self.subject.description;
        let is_english = |word: &Word| word.class.is(Class::FUNCTION) && word.end - word.start > 2;
        !prose.are_english(words)
            && (!words.iter().any(is_english)
                || words.iter().any(|word| !prose.word(word).is_ascii()))
    }

    /// Counts the specific words that have not been said yet. Those of the name count half.
    fn worth(&mut self, words: &[Word], is_opening: bool) -> f64 {
        let mut worth = 0.0;
        for word in words {
            let is_named = self.subject.name.has_stem(word.stem);
            let counts =
                word.is_specific() || is_opening && is_named && !word.class.is(Class::EMPTY);
            if counts && self.said.insert(word.stem) {
                worth += match () {
                    () if word.class.is(Class::IDEOGRAPH) => 0.4,
                    () if is_named && is_opening => 0.6,
                    () if is_named => 0.0,
                    () => 1.0,
                };
            }
        }
        worth
    }
}

/// True for a run of keywords with no grammar to hold it together.
pub fn is_word_salad(prose: &Prose<'_>, kind: Kind, words: &[Word]) -> bool {
    if words.len() < 7 || kind == Kind::Code {
        return false;
    }
    let count = |class| {
        words
            .iter()
            .filter(|word| word.class.is(class) && !word.class.is(Class::FOREIGN))
            .count()
    };
    let (grammar, cues, verbs) = (
        count(Class::FUNCTION),
        count(Class::CUE),
        count(Class::READS | Class::WRITES),
    );
    let text = &prose.text[words[0].start..words[words.len() - 1].end];
    let has_structure =
        text.contains(['(', ':', '_', '`', '"', '=', '/', '|', '{']) || !text.is_ascii();
    let commas = text.matches(',').count();
    let is_bare = grammar == 0
        && kind == Kind::Plain
        && prose.are_english(words)
        && if commas == 0 {
            verbs >= 3 || cues >= 3 || words.len() >= 12
        } else {
            verbs >= 4 && commas * 4 >= words.len() * 3
        };
    !has_structure && (is_bare || cues >= 5 && cues * 2 >= words.len() && grammar * 4 < words.len())
}
