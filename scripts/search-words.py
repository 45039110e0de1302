#!/usr/bin/env python3
"""Writes related.txt and intents.txt in src/search/words, from the other files there and a model.

Needs `pip install numpy scipy onnxruntime "tokenizers<1" huggingface_hub` and SCOWL's word list,
Debian's `wamerican`. Takes about two minutes.
"""

import argparse
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnxruntime
import scipy.optimize
import scipy.sparse
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

WORDS = Path(__file__).resolve().parent.parent / "src/search/words"
MODEL = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
# Its vocabulary tells which words are common on the web.
COMMON = "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e"
ENDINGS = [
    ("ies", "y"),
    ("ied", "y"),
    ("s", ""),
    ("es", ""),
    ("ed", "e"),
    ("ed", ""),
    ("ing", "e"),
    ("ing", ""),
]
# Below this, `news` is no form of `new`.
LEAST_FOR_FORM = 0.6
LEAST_FOR_NEIGHBOUR = 0.4
NEIGHBOURS = 20
# The model's vocabulary is in order of frequency. A word past this place is rare, and
# keeps only its close neighbours.
RARE, LEAST_FOR_RARE = 12_000, 0.55

STOP_WORDS = set((WORDS / "stop.txt").read_text().split())
# Stop words that still tell what a request wants.
ASKING = {
    "are", "did", "do", "does", "has", "have", "how", "is", "was", "were",
    "what", "when", "where", "which", "who",
}  # fmt: skip
# In the order of `Kind` in src/search/kind.rs.
KINDS = ["list", "get", "create", "update", "delete", "act", "undo"]
# An example also teaches the kinds that are like its own.
ALIKE = [
    ["list", "get"],
    ["create", "update", "delete", "act", "undo"],
    ["delete", "undo"],
]
# As in the runtimes.
OPENING_WORDS = 12
PENALTY = 1.5
# In tenths. A row of smaller numbers is left out.
LEAST_FOR_INTENT = 4

Synonyms = dict[str, dict[str, bool]]
Example = tuple[str, str, str]


def download(repository: tuple[str, str], file: str) -> str:
    return hf_hub_download(repository[0], file, revision=repository[1])


def rows(file: str) -> Iterator[list[str]]:
    for line in (WORDS / file).read_text().splitlines():
        if line and not line.startswith("#"):
            yield [part.strip() for part in line.split(":")]


def split(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def bases(word: str) -> list[str]:
    """What the word would be a regular form of."""
    found = [word[: -len(end)] + new for end, new in ENDINGS if word.endswith(end)]
    doubled = re.fullmatch(r"(.+([^aeiou]))\2(?:ed|ing)", word)
    return [base for base in found + ([doubled[1]] if doubled else []) if len(base) > 2]


def vocabulary(word_list: Path, tokenizer: Tokenizer) -> list[str]:
    """The dictionary's common words and those of synonyms.txt, each with its forms."""
    known = set(re.findall(r"^[a-z]{2,}$", word_list.read_text(), re.MULTILINE))
    tokens = json.loads(Path(download(COMMON, "vocab.json")).read_text())
    common = known & ({token.lstrip("Ġ").lower() for token in tokens} | {*tokenizer.get_vocab()})
    listed = " ".join(part for row in rows("synonyms.txt") for part in row)
    common |= set(re.findall(r"\b[a-z]{2,}\b", listed))
    common |= {base for word in common for base in bases(word) if base in known}
    return sorted(common | {word for word in known if common.intersection(bases(word))})


def embed(words: list[str], tokenizer: Tokenizer) -> np.ndarray:
    session = onnxruntime.InferenceSession(download(MODEL, "onnx/model.onnx"))
    encoded = [tokenizer.encode(word).ids for word in words]
    vectors = np.zeros((len(words), 384), np.float32)
    # Words of one length need no padding.
    for length in {len(ids) for ids in encoded}:
        rows = [row for row, ids in enumerate(encoded) if len(ids) == length]
        for start in range(0, len(rows), 256):
            batch = rows[start : start + 256]
            ids = np.array([encoded[row] for row in batch])
            inputs = {
                "input_ids": ids,
                "attention_mask": ids * 0 + 1,
                "token_type_ids": ids * 0,
            }
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return unit(vectors)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def families(vectors: dict[str, np.ndarray]) -> dict[str, list[str]]:
    """Each base word with its forms, itself first."""
    heads: dict[str, str] = {}
    found: dict[str, list[str]] = {}
    for word in sorted(vectors, key=len):
        near = [(vectors[word] @ vectors[base], base) for base in bases(word) if base in heads]
        similarity, base = max(near, default=(0, word))
        # `setting` and `booking` are nouns in their own right.
        is_noun = word.endswith("ing") and f"{word}s" in vectors
        heads[word] = heads[base] if similarity >= LEAST_FOR_FORM and not is_noun else word
        found.setdefault(heads[word], []).append(word)
    return dict(sorted(found.items()))


class English:
    def __init__(self, vectors: dict[str, np.ndarray]) -> None:
        self.forms = families(vectors)
        self.bases = {form: head for head, forms in self.forms.items() for form in forms}
        sums = [sum(vectors[form] for form in forms) for forms in self.forms.values()]
        matrix = unit(np.array(sums))
        # What all single words share says nothing about any of them.
        self.matrix = unit(matrix - matrix.mean(axis=0))
        self.vectors = dict(zip(self.forms, self.matrix, strict=True))
        self.heads = list(self.forms)

    def base(self, phrase: str) -> str:
        words = phrase.split("_")
        return "_".join(w if w in STOP_WORDS else self.bases.get(w, w) for w in words)

    def similarity(self, word: str, other: str) -> float:
        """For a phrase it is 0.3, about that of any two words."""
        known = word in self.vectors and other in self.vectors and word not in STOP_WORDS
        return float(self.vectors[word] @ self.vectors[other]) if known else 0.3

    def neighbours(self, word: str, least: float) -> list[str]:
        similarity = self.matrix @ self.vectors[word]
        nearest = np.argsort(-similarity, kind="stable")[1 : NEIGHBOURS + 1]
        return [self.heads[other] for other in nearest if similarity[other] >= least]


def read_synonyms(english: English) -> Synonyms:
    """For each word, the terms that it stands for, and whether it is their equal."""
    found: Synonyms = defaultdict(dict)
    for row in rows("synonyms.txt"):
        terms, everyday = ([english.base(word) for word in part.split()] for part in row)
        for word in terms + everyday:
            for term in set(terms) - {word}:
                found[word][term] = found[word].get(term, False) or word in terms
    return dict(found)


def read_examples() -> list[Example]:
    """Each request, after its operation's kind and name."""
    return [
        (kind, name, one) for kind, name, many in rows("examples.txt") for one in many.split(";")
    ]


def associations(english: English, examples: list[Example]) -> dict[tuple[str, str], float]:
    """The share of the examples with a word or phrase whose operation has a term."""
    seen: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for _, name, request in examples:
        words = [english.base(word) for word in split(request)]
        # The verbs of most operations are left to the intents.
        terms = {english.base(word) for word in name.split()} - {
            *KINDS,
            "add",
            "set",
            "remove",
            *words,
        }
        phrases = {"_".join(pair) for pair in pairwise(words) if set(pair) - STOP_WORDS}
        for word in phrases | (set(words) - STOP_WORDS):
            seen[word] += 1
            together.update((word, term) for term in terms)
    shares = {pair: count / (seen[pair[0]] + 1) for pair, count in together.items()}
    is_sound = {word for word in seen if word in english.forms or "_" in word and seen[word] > 1}
    return {pair: share for pair, share in shares.items() if share > 0.1 and pair[0] in is_sound}


def related(
    english: English, synonyms: Synonyms, examples: list[Example], frequent: set[str]
) -> str:
    """Each term with its forms, and the words that find it with their shares in tenths."""

    def is_frequent(word: str) -> bool:
        return word in synonyms or not frequent.isdisjoint(english.forms[word])

    associated = associations(english, examples)
    listed = {(word, term) for word, terms in synonyms.items() for term in terms}
    pairs = listed | {(term, word) for word, term in listed} | set(associated)
    for word in english.forms.keys() - STOP_WORDS:
        least = LEAST_FOR_NEIGHBOUR if is_frequent(word) else LEAST_FOR_RARE
        for term in english.neighbours(word, least):
            if english.similarity(word, term) >= LEAST_FOR_RARE or is_frequent(term):
                pairs.add((word, term))

    def share(word: str, term: str) -> float:
        """The numbers were fitted together with those of src/search/ranking.rs."""
        evidence = -1.4 + 0.45 * (4 * english.similarity(word, term) - 1.5)
        evidence += 1.5 * associated.get((word, term), 0)
        if (word, term) in listed:
            # A word with many senses is a weaker sign of each.
            evidence += 3.0 + 0.2 * synonyms[word][term] - 0.42 * math.log1p(len(synonyms[word]))
        elif (term, word) in listed:
            evidence += 0.8
        shorter, longer = sorted((word, term), key=len)
        if len(shorter) > 3 and longer.startswith(shorter[:-1]):
            evidence += 0.9
        return 1 / (1 + math.exp(-evidence))

    finders: dict[str, list[str]] = {head: [] for head in english.forms}
    for word, term in sorted(pairs):
        if word != term and term not in STOP_WORDS:
            finders.setdefault(term, []).append(f"{word}{int(share(word, term) * 10)}")
    lines = (
        f"{' '.join(english.forms.get(term, [term]))}:{' '.join(words)}\n"
        for term, words in sorted(finders.items())
    )
    return "".join(lines)


def cues(request: str) -> list[str]:
    """The keys that a runtime looks up to tell what a request wants."""
    words = split(request)[:OPENING_WORDS]
    at = next((at for at, word in enumerate(words) if word not in STOP_WORDS - ASKING), 0)
    pairs = [f"lead {words[at]} {word}" for word in words[at + 1 :]]
    return sorted({"any", f"lead {words[at]}", *pairs, *(f"hint {word}" for word in words)})


def regress(features: list[list[str]], kinds: list[str]) -> dict[str, np.ndarray]:
    """Logistic regression: each feature's weight for each kind."""
    names = sorted({name for row in features for name in row})
    columns = {name: at for at, name in enumerate(names)}
    cells = [(at, columns[name]) for at, row in enumerate(features) for name in row]
    inputs = scipy.sparse.csr_matrix((np.ones(len(cells)), np.array(cells).T))
    wanted = np.array([[kind == other for other in KINDS] for kind in kinds])
    groups = [[kind] for kind in KINDS] + ALIKE
    spread = np.array([[kind in group for kind in KINDS] for group in groups], float)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(names), -1)
        odds = np.exp(inputs @ (weights @ spread))
        chances = odds / odds.sum(axis=1, keepdims=True)
        slope = inputs.T @ (chances - wanted) @ spread.T + 2 * PENALTY * weights
        return PENALTY * flat @ flat - np.log(chances[wanted]).sum(), slope.ravel()

    start = np.zeros(len(names) * len(groups))
    best = scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x
    weights = best.reshape(len(names), -1) @ spread
    return dict(zip(names, weights - weights.mean(axis=1, keepdims=True), strict=True))


def intents(english: English, synonyms: Synonyms, examples: list[Example]) -> str:
    """Each cue, with what it says for each kind of tool in tenths. A filler has `null`."""
    verbs = {name.split()[0] for _, name, _ in examples}

    def features(cue: str) -> list[str]:
        """A verb also learns from the examples of its synonyms."""
        key, *words = cue.split()
        phrase = "_".join(words)
        meanings = verbs & {phrase, *synonyms.get(phrase, ())} if key == "lead" else set()
        return [cue, *(f"means {verb}" for verb in sorted(meanings))]

    # A model often searches with no more than an operation's name.
    requests = sorted({(kind, text) for kind, *texts in examples for text in texts})
    each = [[name for cue in cues(text) for name in features(cue)] for _, text in requests]
    counts = Counter(name for row in each for name in row)
    # One example says enough only about its own verb.
    rare = {name for name in counts if counts[name] < 2 and not re.fullmatch(r"lead \w+", name)}
    weights = regress([sorted(set(row) - rare) for row in each], [kind for kind, _ in requests])

    found = {f"lead {word}": "null" for word in STOP_WORDS - ASKING}
    listed = {f"lead {word.replace('_', ' ')}" for word in synonyms}
    for cue in (listed | weights.keys()) - found.keys():
        row = sum((weights.get(name, 0) for name in features(cue)), np.zeros(len(KINDS)))
        tenths = np.rint(row * 10).astype(int)
        if not cue.startswith("means") and np.abs(tenths).max() >= LEAST_FOR_INTENT:
            found[cue] = f"[{','.join(map(str, tenths))}]"
    return "".join(f"{cue}\t{row}\n" for cue, row in sorted(found.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=Path, default=Path("/usr/share/dict/american-english"))
    tokenizer = Tokenizer.from_file(download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    words = vocabulary(parser.parse_args().words, tokenizer)
    english = English(dict(zip(words, embed(words, tokenizer), strict=True)))
    synonyms, examples = read_synonyms(english), read_examples()
    frequent = {word for word, place in tokenizer.get_vocab().items() if place < RARE}
    (WORDS / "related.txt").write_text(related(english, synonyms, examples, frequent))
    (WORDS / "intents.txt").write_text(intents(english, synonyms, examples))


if __name__ == "__main__":
    main()
