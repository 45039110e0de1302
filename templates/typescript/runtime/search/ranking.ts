// Ranks tools by the index that the generator built: it looks words up and adds whole numbers.

import { split, stems } from "./words.js";

const MOST_WORDS = 100;
const NEWLINE = 10;
const TAB = 9;

type Link = [term: number, weight: number, share: number];
type Posting = [tool: number, strength: number, coverage: number];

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
    const leastShare = Math.min(85, 3 * words.length);
    const scores = new Int32Array(this.names.length);
    const shares = new Map<number, number>();
    for (const links of this.#links(words, lead)) {
      const best = new Int32Array(scores.length);
      for (const [term, weight, share] of links) {
        if (share < leastShare) continue;
        shares.set(term, Math.max(share, shares.get(term) ?? 0));
        // By position, as destructuring is slow until V8 has compiled this loop.
        for (const posting of this.#postings(term)) {
          const tool = posting[0];
          const gain = weight * posting[1] - best[tool]!;
          if (gain <= 0) continue;
          best[tool]! += gain;
          scores[tool]! += gain;
        }
      }
    }
    for (const [term, share] of shares)
      for (const posting of this.#postings(term))
        scores[posting[0]]! += share * posting[2];

    const found = [...scores.keys()].filter((tool) => scores[tool]! > 0);
    const bias = this.#bias(lead < 0 ? [] : words.slice(lead));
    for (const tool of found) scores[tool]! += bias[tool]!;
    return found.sort((a, b) => scores[b]! - scores[a]!);
  }

  /** What each word finds: alone, after the one before, and after the verb ("turn it off"). */
  #links(words: string[], lead: number): Link[][] {
    const phrases = new Map<string, Link[] | undefined>();
    for (const [at, word] of words.entries()) {
      const partners = [at - 1, lead].filter(
        (other) => other >= 0 && other < at,
      );
      for (const before of [
        "",
        ...partners.map((other) => `${words[other]} `),
      ]) {
        let links: Link[] | undefined;
        for (const stem of stems(word))
          links ??= this.#get(`word ${before}${stem}`);
        phrases.set(before + word, links);
      }
    }
    return [...phrases.values()].filter((links) => links !== undefined);
  }

  #postings(term: number): Posting[] {
    return this.#get(`term ${term}`) ?? [];
  }

  /** The verb tells whether the query asks or acts, unless a later word changes it: "get rid". */
  #bias([verb, ...rest]: string[]): number[] {
    let mood: string | undefined;
    for (const word of rest) mood ??= this.#get(`lead ${verb} ${word}`);
    mood ??= this.#get(`lead ${verb}`);
    return this.#get(`bias ${mood ?? "plain"}`) ?? [];
  }

  #get<Value>(key: string): Value | undefined {
    if (!this.#parsed.has(key)) {
      const json = this.#find(Buffer.from(key));
      if (json === undefined) return undefined;
      this.#parsed.set(key, JSON.parse(json));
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
