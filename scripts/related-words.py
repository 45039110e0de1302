#!/usr/bin/env python3
"""Writes src/search/words/related.txt: English words, their forms, and the words near each.

Needs `pip install numpy onnxruntime "tokenizers<1" huggingface_hub` and SCOWL's word list,
Debian's `wamerican`. Takes about two minutes.
"""

import argparse
import json
import re
from pathlib import Path

import numpy as np
import onnxruntime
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
NEIGHBOURS = 10


def download(repository: tuple[str, str], file: str) -> str:
    return hf_hub_download(repository[0], file, revision=repository[1])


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
    synonyms = re.sub(r"#.*", "", (WORDS / "synonyms.txt").read_text())
    common |= set(re.findall(r"\b[a-z]{2,}\b", synonyms))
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
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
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


def table(vectors: dict[str, np.ndarray]) -> str:
    forms = families(vectors)
    heads = list(forms)
    matrix = unit(np.array([sum(vectors[form] for form in forms[head]) for head in heads]))
    # What all single words share says nothing about any of them.
    matrix = unit(matrix - matrix.mean(axis=0))
    lines = []
    for row, head in enumerate(heads):
        similarity = matrix @ matrix[row]
        similarity[row] = 0
        nearest = np.argsort(-similarity, kind="stable")[:NEIGHBOURS]
        near = [
            f"{heads[other]}{min(9, int(similarity[other] * 10))}"
            for other in nearest
            if similarity[other] >= LEAST_FOR_NEIGHBOUR
        ]
        lines.append(f"{' '.join(forms[head])}:{' '.join(near)}\n")
    return "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=Path, default=Path("/usr/share/dict/american-english"))
    tokenizer = Tokenizer.from_file(download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    words = vocabulary(parser.parse_args().words, tokenizer)
    vectors = dict(zip(words, embed(words, tokenizer), strict=True))
    (WORDS / "related.txt").write_text(table(vectors))


if __name__ == "__main__":
    main()
