//! The description's share of the score: action, purpose and use, prerequisites and result.
//!
//! Only new, specific words earn points, and only in a sentence that is about the tool.

mod run_on;
mod ties;

use foldhash::HashSet;

use super::{Mark, Part};
use crate::lint::prose::{Class, Fields, Kind, Prose, Stem, Word, is_word_salad};
use crate::lint::subject::Subject;

/// What the sentences of each part are worth, in words.
#[derive(Debug, Default)]
struct Evidence {
    action: f64,
    usage: f64,
    prerequisites: f64,
    result: f64,
    /// Plain counts of words, in sentences that earned something and in those that did not.
    on_topic: f64,
    off_topic: f64,
    /// The cues of sentences that said something specific, whether or not it was tied to the tool.
    claimed: Class,
}

/// Follows the topic from sentence to sentence.
struct Reader<'s, 'a> {
    subject: &'s Subject<'a>,
    prose: &'s Prose<'a>,
    /// The words of the tool's name, title and parameters, and of its opening sentence.
    topic: HashSet<Stem>,
    /// The words that have earned points.
    said: HashSet<Stem>,
    /// Whether the last sentence was about the tool, so that the next may lean on it.
    is_on_topic: bool,
    /// Whether an earlier entry of this list was about the tool.
    is_in_tied_list: bool,
    /// Likely sentences with no tie, which count once a later one returns to the topic.
    held: Vec<(Class, &'s [Word])>,
    /// What the name and the opening sentence are about.
    fields: Fields,
    evidence: Evidence,
}

/// After this many words on its topic, a description is given the benefit of the doubt.
const ESTABLISHED: f64 = 36.0;
/// A longer stretch with no tie has left the topic.
const MOST_HELD: usize = 3;

pub(super) fn marks(subject: &Subject<'_>) -> [Mark; 4] {
    let mut evidence = Reader::new(subject).read();
    let outputs = subject
        .schemas
        .iter()
        .filter(|schema| !schema.is_input)
        .count();
    evidence.result += outputs.saturating_sub(1).min(8) as f64;

    // Padding costs the model's attention, so it thins out what was earned.
    let focus = 1.0 - 0.1 * evidence.off_topic / (evidence.on_topic + evidence.off_topic).max(1.0);
    let mark = |part, weight, share: f64, is_said: bool| Mark {
        part,
        weight,
        earned: focus * share.min(1.0),
        is_missing: !is_said,
    };
    let Evidence {
        action,
        usage,
        prerequisites,
        result,
        claimed,
        ..
    } = evidence;
    // The first few words of a further part are worth the most.
    [
        mark(Part::Action, 30.0, action / 14.0, action > 0.0),
        mark(
            Part::Use,
            35.0,
            (usage / 7.0).sqrt(),
            claimed.is(Class::USE),
        ),
        mark(
            Part::Prerequisites,
            15.0,
            (prerequisites / 2.5).sqrt(),
            claimed.is(Class::NEED),
        ),
        mark(
            Part::Result,
            20.0,
            (result / 3.0).sqrt(),
            result > 0.0 || claimed.is(Class::RESULT),
        ),
    ]
}

impl Evidence {
    fn credit(&mut self, cue: Class, worth: f64) {
        if cue.is(Class::RESULT) {
            self.result += worth;
        } else if cue.is(Class::NEED) {
            self.prerequisites += worth;
        }
        // Whatever else a sentence is, it tells more of what the tool is for.
        self.usage += if cue.is(Class::RESULT | Class::NEED) {
            worth / 2.0
        } else {
            worth
        };
        self.claimed |= if cue.is(Class::RESULT | Class::NEED) {
            cue
        } else {
            Class::USE
        };
    }
}

impl<'s, 'a> Reader<'s, 'a> {
    fn new(subject: &'s Subject<'a>) -> Self {
        let prose = &subject.description;
        let mut topic = HashSet::with_capacity_and_hasher(32, Default::default());
        // "Note" and "case" are generic, except to `add_note` and `close_case`.
        let is_topic = |word: &&Word| {
            let never = Class::FUNCTION | Class::HOLLOW | Class::ACTION | Class::CUE;
            !word.class.is(Class::EMPTY) || !word.class.is(never | Class::FOREIGN)
        };
        let named = subject.name.words.iter().filter(is_topic);
        topic.extend(named.map(|word| word.stem));
        // Only a later sentence needs these.
        if subject.sentences.len() > 1 {
            let names = subject
                .params
                .iter()
                .filter(|param| param.is_top_level())
                .map(|param| &param.words);
            let titles = [subject.tool.title.as_deref(), subject.server.name()]
                .map(|title| title.map(Prose::new));
            for other in names.chain(titles.iter().flatten()) {
                topic.extend(
                    other
                        .words
                        .iter()
                        .filter(|word| word.is_specific())
                        .map(|word| word.stem),
                );
            }
        }
        let said = HashSet::with_capacity_and_hasher(prose.words.len(), Default::default());
        Self {
            subject,
            prose,
            topic,
            said,
            is_on_topic: true,
            is_in_tied_list: false,
            held: Vec::new(),
            fields: Fields::default(),
            evidence: Evidence::default(),
        }
    }

    fn read(mut self) -> Evidence {
        for sentence in self
            .subject
            .sentences
            .iter()
            .filter(|sentence| sentence.kind != Kind::Heading)
        {
            let words = self.prose.words_of(sentence);
            let (head, tail) = words.split_at(self.run_on(words).unwrap_or(words.len()));
            // "Note: ..." on one line is a sentence like any other, and no entry of a list.
            let lead = self.prose.text[..sentence.span.start].trim_end_matches([' ', '*']);
            let is_inline = sentence.kind == Kind::Item
                && lead.ends_with(':')
                && !self.prose.text[sentence.span.clone()].contains(':');
            let kind = if is_inline {
                Kind::Plain
            } else {
                sentence.kind
            };
            self.take(kind, sentence.heading, head);
            if !tail.is_empty() {
                self.take(Kind::Plain, Class::NONE, tail);
            }
        }
        self.evidence
    }

    fn take(&mut self, kind: Kind, heading: Class, words: &'s [Word]) {
        let is_opening = self.evidence.action == 0.0;
        let classes = |words: &[Word]| words.iter().fold(Class::NONE, |all, word| all | word.class);
        let lead = words
            .iter()
            .take(3)
            .map(|word| word.class)
            .find(|class| class.is(Class::CUE));
        let cue = if heading.is(Class::CUE) {
            heading
        } else {
            lead.unwrap_or_default()
        };
        let is_salad = is_word_salad(self.prose, kind, words);
        let has_content = |word: &Word| {
            word.is_specific() || cue.is(Class::NEED) && word.class.is(Class::CREDENTIAL)
        };
        if !is_salad && words.iter().any(has_content) {
            self.evidence.claimed |= cue;
        }
        let ties = self.ties(words);
        let is_tied = !is_salad
            && if is_opening {
                self.opens(words)
            } else {
                self.continues(kind, cue, words, &ties)
            };
        let is_plausible = !is_salad
            && self.is_on_topic
            && self.evidence.on_topic >= ESTABLISHED
            && (kind != Kind::Plain
                && (self.is_in_tied_list || heading.is(Class::CUE) || ties.any())
                || kind == Kind::Plain
                    && self.subject.is_english
                    && ties.technical > ties.loose
                    && !words[0].class.is(Class::ACTION)
                    && !self.has_other_subject(words));
        let mut worth = if is_tied || is_plausible {
            self.worth(words, is_opening)
        } else {
            0.0
        };
        // An entry such as "Returns: the shuffled items" needs no new word to be of use.
        if is_tied && kind == Kind::Item && ties.to_topic > 0 && self.evidence.usage < 3.0 {
            worth = worth.max(1.0);
        }
        self.is_in_tied_list = kind != Kind::Plain && (self.is_in_tied_list || worth > 0.0);
        let is_held = !is_tied
            && worth == 0.0
            && !is_opening
            && !is_salad
            && self.is_on_topic
            && self.held.len() < MOST_HELD
            && (cue.is(Class::USE | Class::RESULT | Class::NEED) || ties.technical > ties.loose)
            && words.iter().any(Word::is_specific);
        if is_held {
            self.held.push((cue, words));
        }
        self.is_on_topic = worth > 0.0
            || is_held
            || is_tied && (is_opening || ties.to_topic > 0)
            || self.is_on_topic && kind != Kind::Plain;
        let evidence = &mut self.evidence;
        if worth == 0.0 {
            evidence.off_topic += words.len() as f64;
            return;
        }
        // Pairs of ideographs overlap, so each is about half a word.
        let pairs = words.iter().filter(|word| word.class.is(Class::IDEOGRAPH));
        evidence.on_topic += words.len() as f64 - pairs.count() as f64 / 2.0;
        if is_opening {
            self.topic.extend(
                words
                    .iter()
                    .filter(|word| word.is_specific() && !word.class.is(Class::NUMBER))
                    .map(|word| word.stem),
            );
            let about = words.iter().chain(&self.subject.name.words);
            let about = about
                .filter(|word| !word.class.is(Class::PLAIN) || self.topic.contains(&word.stem));
            self.fields = Fields::of(about.map(|word| word.stem));
            evidence.action = worth;
            evidence.claimed |= classes(words);
            return;
        }
        let cue = match () {
            () if !is_tied => Class::NONE,
            () if cue.is(Class::CUE) => cue,
            () => classes(words),
        };
        evidence.credit(cue, worth);
        if is_tied && ties.to_topic + ties.kindred + ties.technical > 0 {
            for (cue, words) in std::mem::take(&mut self.held) {
                let worth = self.worth(words, false);
                self.evidence.off_topic -= words.len() as f64;
                self.evidence.credit(cue, worth);
            }
        }
    }

    /// Counts the specific words that have not been said yet, and a little for the words that join
    /// them.
    fn worth(&mut self, words: &[Word], is_opening: bool) -> f64 {
        let (mut worth, mut joining) = (0.0, 0.0_f64);
        for word in words {
            let is_named = self.subject.name.has_stem(word.stem);
            let counts = if is_named {
                is_opening && !word.class.is(Class::EMPTY)
            } else {
                word.is_specific()
            };
            if !counts || !self.said.insert(word.stem) {
                joining += f64::from(!word.class.is(Class::CUE | Class::PRAISE));
            } else if word.class.is(Class::IDEOGRAPH) {
                // Pairs overlap, except at the start of a run.
                worth += if self.prose.text[..word.start]
                    .ends_with(|c| matches!(c, '\u{3400}'..='\u{9fff}'))
                {
                    0.25
                } else {
                    0.6
                };
            } else {
                worth += if is_named { 0.6 } else { 1.0 } + 0.5 * joining.min(4.0);
                joining = 0.0;
            }
        }
        worth
    }
}
