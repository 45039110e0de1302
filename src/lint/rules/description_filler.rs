use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{
    Class, Kind, Phrases, Prose, Sentence, Stem, Word, WordList, is_word_salad,
};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "description-filler",
    severity: Severity::Warning,
    summary: "A description is padded with words that say nothing",
    why: "Every word is sent with every request. A repeated sentence or phrase, praise, and a \
          heap of keywords are warnings. A sentence that is merely empty (\"Use this tool when \
          needed\") is a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. A powerful, seamless and reliable solution.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

static ABOUT_SOURCE: Phrases = Phrases::new("about-source");
static CIRCULAR: Phrases = Phrases::new("circular");
/// Common words that still tell something, as in "Returns nothing".
static TELLING: WordList = WordList::new(
    "nothing no not json text string list error default first only before after all both instead if \
     always never multiple single automatically exist step who whose why g",
);

/// A sentence that says nothing.
pub struct Filler {
    /// Its index among the description's sentences.
    pub sentence: usize,
    fault: &'static str,
    /// False for a sentence that is merely empty, as generated text often has.
    is_padding: bool,
}

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let mut fillers = find(subject);
    fillers.sort_by_key(|filler| !filler.is_padding);
    if let Some(filler) = fillers.first().filter(|_| !subject.is_vague()) {
        let words = &subject.description.text[subject.sentences[filler.sentence].span.clone()];
        let message = format!("\"{}\" {}", excerpt(words), filler.fault);
        let help =
            "remove it, or put a fact in its place: a situation, a limit or a returned field";
        found.push(
            Finding::new(Place::DESCRIPTION, message, help)
                .on_words(words)
                .note_unless(filler.is_padding),
        );
    }
}

pub fn find(subject: &Subject<'_>) -> Vec<Filler> {
    let prose = &subject.description;
    let mut said: HashSet<Stem> = subject.name.words.iter().map(|word| word.stem).collect();
    let mut sentences: HashSet<&str> = HashSet::default();
    let bare_labels = bare_labels(subject);
    let judge = |(index, sentence): (usize, &Sentence)| {
        let (words, text) = (
            prose.words_of(sentence),
            &prose.lower[sentence.span.clone()],
        );
        let is_news = |word: &&Word| !word.class.is(Class::EMPTY) && said.insert(word.stem);
        let news = words
            .iter()
            .filter(is_news)
            .filter(|word| !matches!(prose.word(word), "tool" | "user"))
            .count();
        let is_telling = |word: &Word| TELLING.has(word) && !subject.name.has_stem(word.stem);
        let is_whole = is_whole(prose, sentence);
        let (fault, is_padding) = match () {
            () if Some(index) == bare_labels => ("starts labels with no content", false),
            () if sentence.kind != Kind::Plain => return None,
            () if is_whole && words.len() >= 3 && !sentences.insert(text) => {
                ("repeats an earlier sentence", true)
            }
            () if loops(prose, words) => ("repeats itself", true),
            () if is_word_salad(prose, sentence.kind, words) => ("is a heap of keywords", true),
            () if !subject.is_english => return None,
            () if is_praise(words) => ("praises the tool and tells nothing", true),
            () if index > 0 && ABOUT_SOURCE.is_match(text) && is_about_tool(prose, words) => (
                "is about the source code, and not about calling the tool",
                false,
            ),
            () if index == 0 || !is_whole || words.iter().any(is_telling) => {
                return None;
            }
            () if is_hollow(subject, words) => ("says nothing about this tool", false),
            () if news == 0 && (CIRCULAR.is_match(text) || is_restatement(subject, words)) => {
                ("only says again what the tool does", false)
            }
            () => return None,
        };
        Some(Filler {
            sentence: index,
            fault,
            is_padding,
        })
    };
    subject
        .sentences
        .iter()
        .enumerate()
        .filter_map(judge)
        .collect()
}

/// The first of the labels that end a description with nothing under them, as in "Use when: needed.
/// Returns: result." Two on lines of their own are a docstring's sections.
fn bare_labels(subject: &Subject<'_>) -> Option<usize> {
    let prose = &subject.description;
    let is_empty = |word: &Word| word.class.is(Class::EMPTY) && !word.class.is(Class::FOREIGN);
    let tail = subject
        .sentences
        .iter()
        .enumerate()
        .rev()
        .take_while(|(_, it)| prose.words_of(it).iter().all(is_empty));
    let labels: Vec<_> = tail
        .filter(|(_, sentence)| sentence.kind == Kind::Heading)
        .collect();
    let (first, sentence) = labels.last()?;
    let fewest = if prose.text[sentence.span.start..].contains('\n') {
        3
    } else {
        2
    };
    (labels.len() >= fewest).then_some(*first)
}

/// True when a sentence has all the particular words of the opening one.
fn is_restatement(subject: &Subject<'_>, words: &[Word]) -> bool {
    const MOST_COMPARED: usize = 40;
    let opening = subject
        .description
        .words_of(&subject.sentences[0])
        .iter()
        .take(MOST_COMPARED);
    let mut specific = opening.filter(|word| word.is_specific());
    specific.clone().count() >= 2
        && specific.all(|own| words.iter().any(|word| word.stem == own.stem))
}

/// False for a line that leads into a list or code, or is an entry of one.
fn is_whole(prose: &Prose<'_>, sentence: &Sentence) -> bool {
    const REACH: usize = 400;
    let before = &prose.text[prose
        .text
        .floor_char_boundary(sentence.span.start.saturating_sub(REACH))
        ..sentence.span.start];
    let line = before
        .rsplit_once('\n')
        .map_or("", |(_, line)| line.trim_start());
    let is_entry =
        line.starts_with(|c: char| c.is_ascii_digit() || "-*•".contains(c)) || line.contains(": ");
    let after = &prose.text[sentence.span.end..];
    (after.trim_start().is_empty() || after.starts_with(['.', '!', '。']))
        && !is_entry
        && !prose.text[sentence.span.clone()].contains([':', '"', '`', '=', '_'])
}

/// True when a word or a short phrase comes three times running.
fn loops(prose: &Prose<'_>, words: &[Word]) -> bool {
    let is_loop = |run: &[Word], period: usize| {
        run.iter()
            .zip(&run[period..])
            .all(|(a, b)| a.stem == b.stem && !a.class.is(Class::NUMBER))
            && prose.text[run[0].start..run[run.len() - 1].end]
                .chars()
                .all(|c| c.is_alphabetic() || c == ' ' || c == ',')
            && run[0].end - run[0].start > 1
    };
    (1..=4).any(|period| words.windows(period * 3).any(|run| is_loop(run, period)))
}

fn is_praise(words: &[Word]) -> bool {
    let praise = words
        .iter()
        .filter(|word| word.class.is(Class::PRAISE))
        .count();
    praise >= 2 && praise >= words.iter().filter(|word| word.is_specific()).count()
}

/// True for a cue or a remark on the tool with no content, but not for "Requires authentication".
fn is_hollow(subject: &Subject<'_>, words: &[Word]) -> bool {
    let has_content = |word: &Word| {
        let is_named = !word
            .class
            .is(Class::FUNCTION | Class::HOLLOW | Class::ACTION)
            && subject.name.has_stem(word.stem);
        !word.class.is(Class::EMPTY) && subject.description.word(word) != "tool"
            || word.class.is(Class::WRITES)
            || is_named
    };
    words.len() >= 2 && !words.iter().any(has_content)
}

fn is_about_tool(prose: &Prose<'_>, words: &[Word]) -> bool {
    matches!(
        prose.word(&words[0]),
        "this" | "it" | "contributions" | "please"
    )
}
