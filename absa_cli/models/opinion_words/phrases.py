"""ABSA-PER's opinion phrases: short runs of tags around an adjective, adverb or verb."""

from __future__ import annotations

from collections.abc import Iterator

from absa_cli.models.opinion_words.nouns import Span
from absa_cli.text.annotations import Sentence

_LETTERS = {"ADJ": "J", "ADV": "R", "VERB": "V", "NOUN": "N", "PROPN": "N", "INTJ": "J"}
# The tags of a phrase, and which of them is the opinion word. The paper lists five patterns; its
# examples add "accomplished well" and a lone adjective.
_PAPER_PATTERNS = {"JN": 0, "JNN": 0, "RJ": 1, "RJN": 1, "VN": 0, "VR": 1, "J": 0}
_PATTERNS = _PAPER_PATTERNS | {"RV": 1, "R": 0, "V": 0}
# The verbs and adverbs that the paper names as opinion words, apart from its negations.
_PAPER_WORDS = frozenset(
    {"like", "dislike", "love", "appreciate", "recommend", "prefer"}
    | {"really", "overall", "absolutely", "always", "well"}
)


def opinion_phrases(sentence: Sentence, extended: bool) -> Iterator[tuple[Span, int]]:
    """Each span that fits a pattern, with the position of its opinion word. Spans may overlap.

    With `extended`, so does any verb or adverb alone, and an adverb before a verb.
    """
    patterns = _PATTERNS if extended else _PAPER_PATTERNS
    letters = "".join(_LETTERS.get(part, " ") for part in sentence.upos)
    for first, letter in enumerate(letters):
        if letter in "JRV":
            if letter not in patterns and sentence.lemma[first] in _PAPER_WORDS:
                yield Span(first, first + 1), first
            for stop in range(first + 1, min(first + 3, len(letters)) + 1):
                if (opinion := patterns.get(letters[first:stop])) is not None:
                    yield Span(first, stop), first + opinion
