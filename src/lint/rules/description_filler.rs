use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Class, Kind, Prose, Sentence, Stem, Word, WordList, is_word_salad, stem};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "description-filler",
    severity: Severity::Warning,
    summary: "A description is padded with words that say nothing",
    why: "Every word is sent with every request. The rule finds a repeated sentence or phrase, a \
          cue with nothing after it (\"Use this tool when needed\"), a clause that goes in a \
          circle, praise, and a heap of keywords.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Use this tool when needed. Returns the result.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let prose = &subject.description;
    if subject.is_vague() {
        return;
    }
    let mut said: HashSet<Stem> =
        HashSet::with_capacity(prose.words.len() + subject.name.words.len());
    said.extend(subject.name.words.iter().map(|word| word.stem));
    let mut sentences: HashSet<&str> = HashSet::default();
    // How many sentences in a row have had only the words of the opening one.
    let mut restatements = 0;
    let mut faults = subject
        .sentences
        .iter()
        .enumerate()
        .filter_map(|(index, sentence)| {
            let words = prose.words_of(sentence);
            let news = words
                .iter()
                .filter(|word| word.is_specific() && said.insert(word.stem))
                .count();
            if sentence.kind != Kind::Plain || is_in_entry(prose, sentence) {
                return None;
            }
            let is_restatement = news == 0 && index > 0 && restates_opening(subject, words);
            restatements = if is_restatement { restatements + 1 } else { 0 };
            let is_repeat = words.len() >= 3
                && !sentences.insert(&prose.lower[sentence.span.clone()])
                && is_whole(prose, sentence);
            let fault = match () {
                () if is_repeat => "repeats an earlier sentence",
                () if loops(prose, words) => "repeats itself",
                () if is_word_salad(prose, sentence.kind, words) => "is a heap of keywords",
                () if !subject.is_english => return None,
                () if is_praise(words) => "praises the tool and tells nothing",
                () if index == 0 || !is_whole(prose, sentence) => return None,
                () if restatements >= 2 => "only says again what the tool does",
                () if is_hollow(words)
                    && !names_object(subject, words)
                    && prose.is_capital(&words[0]) =>
                {
                    "says nothing about this tool"
                }
                () if is_tautology(prose, words) => "says nothing about this tool",
                () if news == 0 && is_circular(prose, words) => {
                    "only says again what the tool does"
                }
                () => return None,
            };
            Some((sentence.span.clone(), fault))
        });
    if let Some((span, fault)) = faults.next().or_else(|| bare_labels(subject)) {
        let words = &prose.text[Range::clone(&span)];
        let message = format!("\"{}\" {fault}", excerpt(words));
        found.push(
            Finding::new(
                Place::DESCRIPTION,
                message,
                "remove it, or put a fact in its place: a situation, a limit or a returned field",
            )
            .on_words(words),
        );
    }
}

/// Labels at the end with nothing of substance, as in "Use when: needed. Returns: result."
fn bare_labels(subject: &Subject<'_>) -> Option<(Range<usize>, &'static str)> {
    let prose = &subject.description;
    let is_bare = |sentence: &&Sentence| {
        let mut words = prose.words_of(sentence).iter();
        words.all(|word| word.class.is(Class::EMPTY) && !word.class.is(Class::FOREIGN))
    };
    let tail = subject.sentences.iter().rev().take_while(is_bare);
    let first = tail
        .filter(|label| label.kind == Kind::Heading)
        .skip(1)
        .last()?;
    let span = first.span.start..subject.sentences.last()?.span.end;
    // One or two on lines of their own are a docstring's sections.
    let labels = subject
        .sentences
        .iter()
        .filter(|label| label.kind == Kind::Heading && label.span.start >= span.start);
    (!prose.text[span.clone()].contains('\n') || labels.count() > 2)
        .then_some((span, "is labels with no content"))
}

/// True on a numbered, bulleted or indented line, where sentences lean on their entry.
/// The last line is judged all the same, as padding is usually added there.
fn is_in_entry(prose: &Prose<'_>, sentence: &Sentence) -> bool {
    const REACH: usize = 400;
    let before = &prose.text[prose
        .text
        .floor_char_boundary(sentence.span.start.saturating_sub(REACH))
        ..sentence.span.start];
    let Some((_, lead)) = before.rsplit_once('\n') else {
        return false;
    };
    let lead = lead.trim_start();
    let is_numbered = lead.starts_with(|c: char| c.is_ascii_digit());
    let is_entry = is_numbered
        || lead.starts_with(['-', '*', '•'])
        || lead.contains(": ")
        || before.contains("\n•");
    is_numbered && lead.len() <= 4
        || is_entry && prose.text[sentence.span.end..].trim_end().contains('\n')
}

/// False for a line that leads into a list or code, or is part of one.
fn is_whole(prose: &Prose<'_>, sentence: &Sentence) -> bool {
    let after = &prose.text[sentence.span.end..];
    (after.trim().is_empty() || after.starts_with(['.', '!', '。']))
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
    praise >= 2
        && !words.iter().any(|word| word.stem == stem("not"))
        && praise >= words.iter().filter(|word| word.is_specific()).count()
}

/// True when a word that is generic elsewhere, such as "goal", is what this tool is named after.
fn names_object(subject: &Subject<'_>, words: &[Word]) -> bool {
    words.iter().any(|word| {
        !word
            .class
            .is(Class::FUNCTION | Class::HOLLOW | Class::ACTION | Class::PLAIN)
            && subject.name.has_stem(word.stem)
    })
}

/// True for a cue or a remark on the tool with no content, but not for "Returns nothing" or
/// "Requires authentication".
fn is_hollow(words: &[Word]) -> bool {
    static TELLING: WordList = WordList::new(
        "nothing no not json text string list error default first only before after all both \
         automatically exist step who whose why g",
    );
    let has_content = |word: &Word| {
        word.is_specific()
            || word
                .class
                .is(Class::TECHNICAL | Class::CREDENTIAL | Class::WRITES)
            || TELLING.has(word)
    };
    let plain = words
        .iter()
        .filter(|word| !word.class.is(Class::EMPTY) && word.stem != stem("tool"))
        .count();
    words.len() >= 2 && plain * 4 <= words.len() && !words.iter().any(has_content)
}

/// True for "Use this tool when you need to ..." with no condition of its own.
fn is_circular(prose: &Prose<'_>, words: &[Word]) -> bool {
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&prose.word(word)));
    let is_advice = words
        .iter()
        .take(4)
        .any(|word| matches!(prose.word(word), "use" | "used" | "useful" | "call"));
    is_advice
        && has(&["this", "it", "when", "whenever"])
        && has(&["to", "for", "when", "whenever"])
        && !has(&[
            "not", "only", "first", "before", "after", "instead", "if", "always", "never", "with",
            "multiple", "single", "specific", "who", "whose", "why",
        ])
        && !words.iter().any(|word| {
            word.class.is(Class::PLAIN)
                && !word.class.is(Class::READS)
                && !matches!(prose.word(word), "tool" | "user" | "function")
        })
}

/// True for "If it fails, it fails": no word is particular or sets a condition, and one comes back.
fn is_tautology(prose: &Prose<'_>, words: &[Word]) -> bool {
    static CONDITIONS: WordList =
        WordList::new("first before after only nothing no default all instead");
    let is_empty = |word: &Word| {
        word.class.is(Class::EMPTY)
            && !word.class.is(Class::READS | Class::WRITES | Class::FOREIGN)
            && !CONDITIONS.has(word)
    };
    let comes_back = |word: &Word| {
        !word.class.is(Class::FUNCTION)
            && words.iter().filter(|other| other.stem == word.stem).count() > 1
    };
    (5..=30).contains(&words.len())
        && words.iter().all(is_empty)
        && prose.is_capital(&words[0])
        && words.iter().any(comes_back)
}

/// True when a sentence has two or more particular words, all of them from the opening sentence.
fn restates_opening(subject: &Subject<'_>, words: &[Word]) -> bool {
    const MOST_COMPARED: usize = 40;
    let opening = subject.description.words_of(&subject.sentences[0]);
    let is_in_opening = |word: &Word| {
        opening
            .iter()
            .take(MOST_COMPARED)
            .any(|own| own.stem == word.stem)
    };
    let mut specific = words.iter().filter(|word| word.is_specific());
    specific.clone().count() >= 2 && specific.all(is_in_opening)
}
