// Splits a query into the words that the index holds.

/**
 * A run of letters, or one character of Thai, Lao, Chinese, Japanese or Korean. The ranges are
 * spelt out, so that every version of Unicode gives the same words.
 */
const WORD =
  /[a-z0-9\u00c0-\u0dff\u0f00-\u1fff]+|[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]/g;
const SHORTEST_STEM = 4;
const LONGEST_ENDING = 4;

/** Lower-case words. `listIssues` is two, and so is each pair of Chinese characters. */
export function split(text: string): string[] {
  const spaced = text.replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().match(WORD) ?? [];
}

/** What to look up for a word, best first: itself, then itself without a possible ending. */
export function stems(word: string): string[] {
  const found = [word];
  const shortest = Math.max(SHORTEST_STEM, word.length - LONGEST_ENDING);
  for (let length = word.length - 1; length >= shortest; length--)
    found.push(word.slice(0, length));
  return found;
}
