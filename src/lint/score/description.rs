//! The description's share of the score: action, purpose and use, prerequisites and result.
//!
//! Only new, specific words earn points, and only in a sentence that is about the tool.

use foldhash::HashSet;

use super::{Mark, Part};
use crate::lint::prose::{Class, Kind, Prose, Stem, Word, is_word_salad};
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
    evidence: Evidence,
}

/// What ties a sentence to the tool, in counts of words.
#[derive(Default)]
struct Ties {
    to_topic: usize,
    to_earlier: usize,
    technical: usize,
    /// Words that fit any tool, cues and grammar aside.
    generic: usize,
    /// Specific words with none of those ties.
    loose: usize,
}

/// After this many words on its topic, a description is given the benefit of the doubt.
const ESTABLISHED: f64 = 36.0;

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

impl<'s, 'a> Reader<'s, 'a> {
    fn new(subject: &'s Subject<'a>) -> Self {
        let prose = &subject.description;
        let mut topic = HashSet::with_capacity_and_hasher(32, Default::default());
        topic.extend(
            subject
                .name
                .words
                .iter()
                .filter(|word| !word.class.is(Class::EMPTY))
                .map(|word| word.stem),
        );
        // Only a later sentence needs these.
        if subject.sentences.len() > 1 {
            let names = subject
                .params
                .iter()
                .filter(|param| param.is_top_level())
                .map(|param| param.name);
            for other in names
                .chain(subject.tool.title.as_deref())
                .chain(subject.server.name())
                .map(Prose::new)
            {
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
            self.take(sentence.kind, sentence.heading, head);
            if !tail.is_empty() {
                self.take(Kind::Plain, Class::NONE, tail);
            }
        }
        self.evidence
    }

    /// Where a capital letter or a change of script suggests another sentence, with no full stop between.
    fn run_on(&self, words: &[Word]) -> Option<usize> {
        let is_ideograph = |word: &Word| word.class.is(Class::IDEOGRAPH);
        let (first_ideograph, last_ideograph) = (
            words.iter().position(is_ideograph),
            words.iter().rposition(is_ideograph),
        );
        (2..words.len().saturating_sub(3)).find(|&at| {
            let (last, word, next) = (&words[at - 1], &words[at], &words[at + 1]);
            let is_spaced = self
                .prose
                .text
                .get(last.end..word.start)
                .is_some_and(|gap| gap.ends_with(' ') && !gap.contains([',', ':', '|']));
            let starts_name = || {
                self.prose.text[next.start..].starts_with(char::is_uppercase)
                    || self.topic.contains(&word.stem)
                    || self.said.contains(&word.stem)
            };
            is_spaced
                && match () {
                    () if is_ideograph(word) => {
                        is_ideograph(last) && word.start == last.end + 1
                            || first_ideograph == Some(at)
                    }
                    () if !self.prose.is_capital(word) || last_ideograph > Some(at) => false,
                    () if word.class.is(Class::FUNCTION | Class::CUE) => true,
                    () if word.class.is(Class::ACTION) => {
                        !last.class.is(Class::FUNCTION)
                            && !self.subject.name.has_stem(word.stem)
                            && !starts_name()
                    }
                    () => !last.class.is(Class::FUNCTION | Class::USE) && !starts_name(),
                }
        })
    }

    fn take(&mut self, kind: Kind, heading: Class, words: &[Word]) {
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
        if !is_salad && words.iter().filter(|word| word.is_specific()).count() >= 2 {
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
                || ties.technical * 2 > ties.loose && !words[0].class.is(Class::ACTION));
        let mut worth = if is_tied || is_plausible {
            self.worth(words, is_opening)
        } else {
            0.0
        };
        // An entry such as "Returns: the shuffled items" needs no new word to be of use.
        if is_tied && kind == Kind::Item && ties.to_topic > 0 && self.evidence.usage < 3.0 {
            worth = worth.max(1.0);
        }
        self.is_on_topic = worth > 0.0
            || is_tied && (is_opening || ties.to_topic > 0)
            || self.is_on_topic && kind != Kind::Plain;
        let evidence = &mut self.evidence;
        if worth == 0.0 {
            evidence.off_topic += words.len() as f64;
            return;
        }
        evidence.on_topic += words.len() as f64;
        if is_opening {
            self.topic.extend(
                words
                    .iter()
                    .filter(|word| word.is_specific() && !word.class.is(Class::NUMBER))
                    .map(|word| word.stem),
            );
            evidence.action = worth;
            evidence.claimed |= classes(words);
            return;
        }
        let cue = match () {
            () if !is_tied => Class::NONE,
            () if cue.is(Class::CUE) => cue,
            () => classes(words),
        };
        if cue.is(Class::RESULT) {
            evidence.result += worth;
        } else if cue.is(Class::NEED) {
            evidence.prerequisites += worth;
        }
        // Whatever else a sentence is, it tells more of what the tool is for.
        evidence.usage += if cue.is(Class::RESULT | Class::NEED) {
            worth / 2.0
        } else {
            worth
        };
        evidence.claimed |= if cue.is(Class::RESULT | Class::NEED) {
            cue
        } else {
            Class::USE
        };
    }

    /// True for a sentence that can be the one that says what the tool does.
    fn opens(&self, words: &[Word]) -> bool {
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
    fn continues(&self, kind: Kind, cue: Class, words: &[Word], ties: &Ties) -> bool {
        let &Ties {
            to_topic,
            to_earlier,
            technical,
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
            && to_topic < loose + technical
        {
            return to_topic == 1 && self.is_on_topic && loose <= 1;
        }
        let weight = to_topic * 3 + to_earlier * 2 + technical;
        if !self.is_on_topic {
            let is_established = self.evidence.on_topic >= ESTABLISHED;
            return weight >= loose
                && (to_topic >= 2
                    || to_topic == 1
                        && (is_established || kind == Kind::Item && weight >= loose * 2));
        }
        let refers_back = words
            .iter()
            .take(4)
            .any(|word| matches!(self.prose.word(word), "its" | "their" | "each"));
        let names_credential = || {
            words
                .iter()
                .any(|word| word.class.is(Class::CREDENTIAL) && word.is_specific())
        };
        let is_tied = to_topic + to_earlier > 0 && weight * 3 >= loose * 2;
        is_tied
            || match kind {
                Kind::Item | Kind::Code => {
                    technical > 0 && (technical >= loose || cue.is(Class::CUE))
                }
                _ if cue.is(Class::NEED) => {
                    names_credential() && (self.evidence.result > 0.0 || (1..=3).contains(&loose))
                        || technical >= 2 && technical >= loose
                }
                _ if cue.is(Class::RESULT) => {
                    (technical >= 2 && technical >= loose
                        || refers_back && technical > 0 && technical * 2 >= loose)
                        && technical > generic
                }
                _ => technical >= 3 && technical > loose * 2 && technical + 1 >= generic,
            }
    }

    fn ties(&self, words: &[Word]) -> Ties {
        let text = self.prose.text;
        let mut ties = Ties::default();
        for word in words.iter().filter(|word| {
            !word
                .class
                .is(Class::FUNCTION | Class::FOREIGN | Class::CUE | Class::NUMBER)
        }) {
            let is_code =
                text[word.end..].starts_with(['_', '`']) || text[..word.start].ends_with('_');
            match () {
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
        let is_english = |word: &Word| word.class.is(Class::FUNCTION) && word.end - word.start > 2;
        !self.prose.are_english(words)
            && (!self.subject.is_english && !words.iter().any(is_english)
                || words.iter().any(|word| word.class.is(Class::IDEOGRAPH)))
    }

    /// Counts the specific words that have not been said yet, and a little for the words that join them.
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
