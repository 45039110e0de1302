// Ranks tools by the index that the generator built: it looks words up and adds whole numbers.

import { split, stems } from "./words.js";

const MOST_WORDS = 100;
/** A query's first words tell what it wants, unless it is so long that it has several steps. */
const OPENING_WORDS = 12;
const MOST_FOR_INTENT = 20;
const INTENT_WEIGHT = 160;
const TOP_SCORE = 2 ** 31;
const MOST_CACHED = 50_000;
const NEWLINE = 10;
const TAB = 9;

/** What a search shows of a tool. */
export interface Card {
  name: string;
  summary: string;
  writes: boolean;
  idsFrom?: { argument: string; tool: string }[];
}

/** Tools are known by their position in `names`. */
export class Index {
  readonly names: string[];
  readonly #parsed = new Map<string, unknown>();
  readonly #terms: number[][] = [];

  /** `lines` are `KEY<tab>JSON`, in the order of their keys' bytes. */
  constructor(private readonly lines: Buffer) {
    this.names = this.#get<string[]>("names") ?? [];
  }

  groups(): [name: string, tools: number[]][] {
    return this.#get("groups") ?? [];
  }

  card(tool: number): Card {
    return this.#get(`card ${tool}`) as Card;
  }

  /** The tools that the query finds, best first. */
  rank(query: string): number[] {
    const words = split(query).slice(0, MOST_WORDS);
    // The first word that is no filler is mostly the verb.
    const lead = words.findIndex((word) => this.#get(`lead ${word}`) !== null);
    // A long query has words enough, and loosely related ones would only add noise.
    const leastShare = Math.min(55, 3 * words.length);
    const count = this.names.length;
    const scores = new Int32Array(count);
    const best = new Int32Array(count);
    const shares = new Map<number, number>();
    for (const links of this.#links(words, lead)) {
      best.fill(0);
      // A link is a term and the word's share for it.
      for (let link = 0; link < links.length; link += 2) {
        const term = links[link]!;
        const share = links[link + 1]!;
        if (share < leastShare) continue;
        shares.set(term, Math.max(share, shares.get(term) ?? 0));
        const weight = Math.floor((share * share) / 100);
        // A posting is a tool, and the term's points and coverage there.
        const postings = this.#postings(term);
        for (let at = 0; at < postings.length; at += 3) {
          const tool = postings[at]!;
          const gain = weight * postings[at + 1]! - best[tool]!;
          if (gain <= 0) continue;
          best[tool]! += gain;
          scores[tool]! += gain;
        }
      }
    }
    shares.forEach((share, term) => {
      const postings = this.#postings(term);
      for (let at = 0; at < postings.length; at += 3)
        scores[postings[at]!]! += share * postings[at + 2]!;
    });

    const intent = this.#intent(words, lead);
    const biases = this.#get<number[]>("biases")!;
    // One number holds a score and a tool, as numbers sort far faster without a comparator.
    const keys: number[] = [];
    for (let tool = 0; tool < count; tool++) {
      if (scores[tool] === 0) continue;
      const fit = INTENT_WEIGHT * (intent[biases[2 * tool]!] ?? 0);
      const score = scores[tool]! + fit + biases[2 * tool + 1]!;
      keys.push((TOP_SCORE - score) * count + tool);
    }
    const sorted = new Float64Array(keys).sort();
    return keys.map((_, at) => sorted[at]! % count);
  }

  /** What each word finds: alone, after the one before, and after the verb ("turn it off"). */
  #links(words: string[], lead: number): number[][] {
    const phrases = new Map<string, number[] | undefined>();
    for (const [at, word] of words.entries()) {
      const partners = [at - 1, lead].filter(
        (other) => other >= 0 && other < at,
      );
      for (const before of [
        "",
        ...partners.map((other) => `${words[other]} `),
      ]) {
        let links: number[] | undefined;
        for (const stem of stems(word))
          links ??= this.#get(`word ${before}${stem}`);
        phrases.set(before + word, links);
      }
    }
    return [...phrases.values()].filter((links) => links !== undefined);
  }

  #postings(term: number): number[] {
    return (this.#terms[term] ??= this.#get(`term ${term}`) ?? []);
  }

  /** What the query says for each kind of tool. A later word can change the verb: "get rid". */
  #intent(words: string[], lead: number): number[] {
    if (words.length > MOST_FOR_INTENT) return [];
    const cues = new Set(["any"]);
    for (const [at, word] of words.slice(0, OPENING_WORDS).entries()) {
      cues.add(`hint ${word}`);
      if (at === lead) cues.add(`lead ${word}`);
      if (at > lead && lead >= 0) cues.add(`lead ${words[lead]} ${word}`);
    }
    const intent: number[] = [];
    for (const cue of cues)
      this.#get<number[]>(cue)?.forEach((value, kind) => {
        intent[kind] = (intent[kind] ?? 0) + value;
      });
    return intent;
  }

  #get<Value>(key: string): Value | undefined {
    if (!this.#parsed.has(key)) {
      // Keys that are missing are kept too, and there is no end of those.
      if (this.#parsed.size >= MOST_CACHED) this.#parsed.clear();
      const json = this.#find(Buffer.from(key));
      this.#parsed.set(key, json && JSON.parse(json));
    }
    return this.#parsed.get(key) as Value;
  }

  #find(key: Buffer): string | undefined {
    const { lines } = this;
    let [low, high] = [0, lines.length];
    while (low < high) {
      const start = lines.lastIndexOf(NEWLINE, (low + high - 2) >> 1) + 1;
      const tab = lines.indexOf(TAB, start);
      const end = lines.indexOf(NEWLINE, tab);
      const order = key.compare(lines, start, tab);
      if (order === 0) return lines.toString("utf8", tab + 1, end);
      if (order < 0) high = start;
      else low = end < 0 ? high : end + 1;
    }
    return undefined;
  }
}
