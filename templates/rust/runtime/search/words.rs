//! Splits text into the words that the index holds.

/// Lower-case words. `listIssues` is two, and so is each pair of Chinese characters.
///
/// The ranges are spelt out, so that every version of Unicode gives the same words.
pub fn split(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let mut words = Vec::new();
    let mut word = String::new();
    for c in spaced.to_lowercase().chars().chain([' ']) {
        if matches!(c, 'a'..='z' | '0'..='9' | '\u{c0}'..='\u{dff}' | '\u{f00}'..='\u{1fff}') {
            word.push(c);
            continue;
        }
        if !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if stands_alone(c) {
            words.push(c.into());
        }
    }
    words
}

/// True in Thai, Lao, Chinese, Japanese and Korean, where spaces do not mark the words.
pub fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// What to look up for a word, best first: itself, then itself without a possible ending.
pub fn stems(word: &str) -> impl Iterator<Item = &str> {
    const SHORTEST_STEM: usize = 4;
    const LONGEST_ENDING: usize = 4;
    let cuts: Vec<usize> = word.char_indices().map(|(at, _)| at).collect();
    let cuts = cuts.into_iter().skip(SHORTEST_STEM).rev();
    std::iter::once(word).chain(cuts.take(LONGEST_ENDING).map(|at| &word[..at]))
}
