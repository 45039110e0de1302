//! Scores a tool from 0 to 100. [`SCORE_EXPLANATION`] gives the method.

use foldhash::HashSet;
use serde::Serialize;

use super::finding::listing;
use super::prose::{Class, Kind, Phrases, Prose, Sentence, Stem, Word};
use super::rules::{
    description_endpoint, description_filler, description_placeholder, description_restates_name,
    name_conflict, param_undescribed,
};
use super::subject::Subject;

/// What `explain score` prints.
pub const SCORE_EXPLANATION: &str = "\
A description earns up to 100 points, in three parts:

  action  30  what the tool does: the opening sentence
  result  30  what comes back, in any wording, or an `outputSchema`
  use     40  anything more: when to use it, limits, effects, prerequisites

A part earns half of its points for being there, and the rest for its details:
5 points for each, or in `use` 2 points for up to six in a sentence. A detail is a
word that is particular to the tool and is not yet in its name or description.
Words such as \"returns\" or \"data\" are not details.

A sentence of filler costs 10 points, and a word of praise costs 3. History, hedging
and advertising earn nothing. An English description that shares no word with the
tool's name or parameters loses 15 points.

For a tool with parameters, the description is three quarters of the score. The
rest is the share of parameters that are described. One whose description only
repeats its name counts half.

A tool scores at most 20 when its description is a stub, only repeats or
contradicts its name, is the same as another tool's, or is mostly jargon,
abbreviations or praise.

The score counts words and cannot tell whether they are true.
`bob-mcp lint --verbose` shows what each sentence earned.
";

static RESULT: Phrases = Phrases::new("result");
static ONLY_USE: Phrases = Phrases::new("only-use");
static HINT_OF_USE: Phrases = Phrases::new("hint-of-use");
static CONDITION: Phrases = Phrases::new("condition");
static DIGRESSION: Phrases = Phrases::new("digression");
const UNRELATED_COST: i32 = 15;
const FILLER_COST: i32 = 10;
const PRAISE_COST: i32 = 3;
const MOST_USE_DETAILS: i32 = 6;
const CAP: i32 = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub points: u8,
    pub missing: Vec<Part>,
    /// The names of the parameters that have no description.
    pub undescribed: Vec<String>,
    /// These add up to `points`.
    pub earnings: Vec<Earning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Action,
    Result,
    Use,
    ParameterPurpose,
}

/// The points that one sentence earned or cost, or that an adjustment did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Earning {
    pub points: i32,
    /// A part's name, or a word such as "filler".
    pub reason: &'static str,
    pub text: String,
}

/// One part of the description, as its sentences fill it.
struct Tally {
    part: Part,
    most: i32,
    per_detail: i32,
    earned: i32,
    is_stated: bool,
}

impl Score {
    /// Such as "result, parameter `limit`".
    pub fn missing_parts(&self) -> String {
        let label = |part: &Part| match (part, self.undescribed.len()) {
            (Part::ParameterPurpose, 1) => format!("parameter {}", listing(&self.undescribed)),
            (Part::ParameterPurpose, _) => format!("parameters {}", listing(&self.undescribed)),
            _ => part.name().to_owned(),
        };
        self.missing
            .iter()
            .map(label)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn total(&self) -> i32 {
        self.earnings.iter().map(|earning| earning.points).sum()
    }

    fn add(&mut self, points: i32, reason: &'static str, text: &str) {
        // A cost takes away no more than there is.
        let points = points.max(-self.total());
        self.earnings.push(Earning {
            points,
            reason,
            text: text.to_owned(),
        });
    }
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::Result => "result",
            Self::Use => "use",
            Self::ParameterPurpose => "parameters",
        }
    }
}

impl Tally {
    /// Takes as many of the `details` as there is room for, and gives the points for them.
    fn spend(&mut self, details: &mut i32) -> i32 {
        let before = self.earned;
        self.is_stated = true;
        self.earned = self.earned.max(self.most / 2);
        let taken = (*details).min((self.most - self.earned) / self.per_detail);
        self.earned += taken * self.per_detail;
        *details -= taken;
        self.earned - before
    }
}

pub(super) fn of(subject: &Subject<'_>) -> Score {
    let mut score = description(subject);
    parameters(subject, &mut score);
    if let Some(reason) = cap(subject).filter(|_| score.total() > CAP) {
        score.add(CAP - score.total(), "cap", reason);
    }
    score.points = score.total() as u8;
    score
}

fn description(subject: &Subject<'_>) -> Score {
    let (prose, mut score) = (&subject.description, Score::default());
    let tally = |part, most, per_detail| Tally {
        part,
        most,
        per_detail,
        earned: 0,
        is_stated: false,
    };
    let mut tallies = [
        tally(Part::Action, 30, 5),
        tally(Part::Result, 30, 5),
        tally(Part::Use, 40, 2),
    ];
    let [action, result, usage] = &mut tallies;
    if subject.tool.output_schema.is_some() {
        let fields = subject
            .schemas
            .iter()
            .filter(|schema| !schema.is_input)
            .skip(1);
        score.add(
            result.spend(&mut (fields.take(3).count() as i32)),
            "result",
            "the `outputSchema`",
        );
    }
    let fillers: HashSet<usize> = description_filler::find(subject)
        .iter()
        .map(|it| it.sentence)
        .collect();
    let mut said: HashSet<Stem> = subject.name.words.iter().map(|word| word.stem).collect();
    let text_of = |sentence: &Sentence| &prose.text[sentence.span.clone()];
    let sentences = subject.sentences.iter().enumerate();
    let is_vague = subject.is_vague();
    for (index, sentence) in sentences
        .filter(|(index, it)| !is_vague && !fillers.contains(index) && it.kind != Kind::Heading)
    {
        if DIGRESSION.is_match(&prose.lower[sentence.span.clone()]) {
            score.add(0, "aside", text_of(sentence));
            continue;
        }
        let words = prose.words_of(sentence).iter();
        let words = words.filter(|word| is_detail(prose, word) && said.insert(word.stem));
        let words: Vec<&Word> = words.collect();
        let mut details = count(&words);
        let (text, is_opening) = (text_of(sentence), !action.is_stated);
        let condition = CONDITION
            .matches(&prose.lower[sentence.span.clone()])
            .next();
        let has_condition = condition.is_some();
        let names_result = gives_result(subject, sentence, is_opening);
        // A sentence may be of either part unless its first words say which, so then neither is called
        // missing. It counts as the result if there is none yet and it names something like an ID.
        let lower = &prose.lower[sentence.span.clone()];
        let is_plain = !is_opening && !names_result && !has_condition;
        let may_be_result =
            text.contains([';', '—', ':']) || !is_opening && !ONLY_USE.is_match(lower);
        let names_field = || {
            prose
                .words_of(sentence)
                .iter()
                .any(|word| word.class.is(Class::TECHNICAL))
        };
        let gives_result =
            names_result || may_be_result && !is_opening && result.earned == 0 && names_field();
        let is_use = has_condition
            || is_plain
            || text.contains([';', '—'])
            || !is_opening && text.contains(':');
        result.is_stated |= names_result || may_be_result;
        usage.is_stated |= is_use || index > 1 || HINT_OF_USE.is_match(lower);
        let earlier = score.earnings.len();
        let mut spend = |tally: &mut Tally, details: &mut i32| match tally.spend(details) {
            0 => {}
            points => score.add(points, tally.part.name(), text),
        };
        if is_opening {
            spend(action, &mut details);
        }
        if gives_result && details > 0 {
            spend(result, &mut details);
        }
        if is_opening {
            // Of the opening sentence, only what follows a condition or a break is about use.
            let turns = condition
                .map(|found| found.span().start)
                .into_iter()
                .chain(text.find([';', '—']));
            let start = sentence.span.start + turns.min().unwrap_or(text.len());
            details = details.min(count(
                &words[words.partition_point(|word| word.start < start)..],
            ));
        }
        // One stray word does not make a part.
        let fewest = if has_condition {
            1
        } else if is_use {
            2
        } else {
            4
        };
        if details >= fewest || details > 0 && usage.earned > 0 {
            spend(usage, &mut details.min(MOST_USE_DETAILS));
        }
        if score.earnings.len() == earlier && index > 0 {
            score.add(0, "no more", text);
        }
    }
    for (_, sentence) in subject
        .sentences
        .iter()
        .enumerate()
        .filter(|(index, _)| fillers.contains(index))
    {
        score.add(-FILLER_COST, "filler", text_of(sentence));
    }
    for word in prose
        .words
        .iter()
        .filter(|word| word.class.is(Class::PRAISE))
    {
        score.add(-PRAISE_COST, "praise", prose.word(word));
    }
    if score.total() > 0 && is_unrelated(subject) {
        let text = "no word of the tool's name or parameters is in the description";
        score.add(-UNRELATED_COST, "unrelated", text);
    }
    let missing = tallies.iter().filter(|tally| !tally.is_stated);
    score.missing = missing.map(|tally| tally.part).collect();
    score
}

/// Chinese is read as overlapping pairs of characters, of which about three make a word.
fn count(details: &[&Word]) -> i32 {
    let pairs = details
        .iter()
        .filter(|word| word.class.is(Class::IDEOGRAPH))
        .count();
    (details.len() - pairs + pairs / 3) as i32
}

fn is_detail(prose: &Prose<'_>, word: &Word) -> bool {
    !word.class.is(Class::EMPTY | Class::JARGON) && !matches!(prose.word(word), "tool" | "function")
}

fn gives_result(subject: &Subject<'_>, sentence: &Sentence, is_opening: bool) -> bool {
    let prose = &subject.description;
    let words = prose.words_of(sentence);
    // What a tool reads or works out is what it returns.
    let reads = || {
        let verb = words
            .iter()
            .take(5)
            .find(|word| word.class.is(Class::ACTION));
        let class = verb.map_or(Class::NONE, |verb| verb.class);
        !class.is(Class::WRITES) && (class | subject.name_verb()).is(Class::READS)
            || !(class | subject.name_verb()).is(Class::WRITES)
                && prose.text[sentence.span.clone()].contains([',', ':'])
    };
    sentence.heading.is(Class::RESULT)
        || words.iter().any(|word| word.class.is(Class::RESULT))
        || is_opening && reads()
        || RESULT.is_match(&prose.lower[sentence.span.start..prose.lower.ceil_char_boundary(sentence.span.end + 1)])
        // The phrases are English, so another language gets the benefit of the doubt.
        || !subject.is_english && !is_opening
}

/// Scales the description to three quarters, and adds the parameters' quarter.
fn parameters(subject: &Subject<'_>, score: &mut Score) {
    let own = || subject.params.iter().filter(|param| param.is_top_level());
    let count = own().count() as i32;
    if count == 0 {
        return;
    }
    let bare = param_undescribed::undescribed(subject)
        .into_iter()
        .filter(|param| param.is_top_level());
    score.undescribed = bare.map(|param| param.name.to_owned()).collect();
    let restating: Vec<&str> = own()
        .filter(|param| param.restates_name())
        .map(|param| param.name)
        .collect();
    let halves = 2 * (count - score.undescribed.len() as i32) - restating.len() as i32;
    score.add(
        -score.total() / 4,
        "weight",
        "the description is three quarters of the score",
    );
    let mut text = format!(
        "{} of {count} described",
        count - score.undescribed.len() as i32
    );
    if !restating.is_empty() {
        text += &format!("; say more of {}", listing(&restating));
    }
    score.add(25 * halves / (2 * count), "parameters", &text);
    score
        .missing
        .extend((!score.undescribed.is_empty()).then_some(Part::ParameterPurpose));
}

/// Why the score is capped, if it is.
fn cap(subject: &Subject<'_>) -> Option<&'static str> {
    let says_nothing = subject.description.words.is_empty() || subject.is_vague();
    Some(match () {
        () if says_nothing
            || description_placeholder::applies(subject)
            || description_endpoint::applies(subject) =>
        {
            "the description is a stub"
        }
        () if description_restates_name::applies(subject) => {
            "the description only repeats the name"
        }
        () if name_conflict::opposite_verb(subject).is_some() => {
            "the description contradicts the name"
        }
        () if subject.server.twin_of(subject.tool).is_some() => {
            "another tool has the same description"
        }
        () if abounds(subject, 4, 3, |word| word.class.is(Class::JARGON)) => {
            "the description is abstract jargon"
        }
        () if is_shorthand(subject) => "the description is mostly abbreviations",
        () if abounds(subject, 3, 4, |word| word.class.is(Class::PRAISE)) => {
            "the description is mostly praise"
        }
        () => return None,
    })
}

/// True for `fewest` words of a kind, and one for every `share` words that are particular to the tool.
fn abounds(
    subject: &Subject<'_>,
    fewest: usize,
    share: usize,
    is_of_kind: impl Fn(&Word) -> bool,
) -> bool {
    let words = subject.description.words.iter();
    let words = words.filter(|word| !subject.name.has_stem(word.stem));
    let found = words.clone().filter(|word| is_of_kind(word)).count();
    found >= fewest && found * share >= words.filter(|word| word.is_specific()).count()
}

/// A text that opens with a verb, as "Converts USD to EUR, GBP or JPY" does, is no shorthand.
fn is_shorthand(subject: &Subject<'_>) -> bool {
    let prose = &subject.description;
    let is_abbreviation = |word: &Word| {
        let text = &prose.text[word.start..word.end];
        word.class == Class::NONE && text.len() > 1 && !text.contains(char::is_lowercase)
    };
    prose.text.is_ascii()
        && !prose
            .words
            .iter()
            .take(2)
            .any(|word| word.class.is(Class::ACTION))
        && abounds(subject, 4, 3, is_abbreviation)
}

/// True when the description seems to be of some other tool, or of none.
fn is_unrelated(subject: &Subject<'_>) -> bool {
    let is_noun = |word: &&Word| !word.class.is(Class::EMPTY);
    let texts = subject
        .params
        .iter()
        .flat_map(|it| it.description.iter().chain([&it.words]));
    let mut own = [subject.name]
        .into_iter()
        .chain(texts)
        .flat_map(|it| &it.words)
        .filter(is_noun);
    subject.is_english
        && subject.name.words.iter().filter(is_noun).count() > 1
        && !own.any(|word| subject.description.has_stem(word.stem))
}
