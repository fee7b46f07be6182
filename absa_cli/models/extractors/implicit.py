"""KBAE's implicit aspects: words that stand for a keyword without naming it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from absa_cli.models.extractors.keywords import is_vague
from absa_cli.models.extractors.related_words import implied_senses, noun_senses
from absa_cli.models.opinion_words.nouns import Span, is_noun
from absa_cli.text.annotations import Sentence

# The names of a property, and the adjectives that measure it. The list is model-written, and was
# developed on NLTK's `product_reviews_2`, which shares no product with `liu_products`.
_PROPERTIES = {
    "price cost": "expensive inexpensive cheap pricey pricy costly affordable overpriced",
    "size": "small tiny compact big large huge bulky slim",
    "weight": "heavy light lightweight",
    "speed": "fast slow quick sluggish speedy",
    "look design appearance style": "sleek stylish ugly cute elegant attractive",
    "durability construction": "durable sturdy flimsy fragile rugged",
    "reliability": "reliable unreliable dependable",
    "comfort": "comfortable uncomfortable comfy",
    "volume noise": "loud quiet noisy",
    "smell odor odour": "smelly stinky odorless",
    "taste flavor flavour": "delicious tasty bland tasteless",
}
# In reviews these only praise or blame, but WordNet's "great" is large and its "well" is healthy.
_GENERAL = frozenset({"great", "grand", "well", "better", "best", "superior", "poor", "fine"})
_OF_ANYTHING = ("price", "cost")  # "the batteries are expensive" is still about price
_SEEMING = frozenset({"look", "feel", "seem", "sound"})
_PRODUCT_NAMES = 3  # the strongest keywords are taken for names of the product itself


class WordNetLinks:
    """The paper's way: every noun and adjective that WordNet links to a keyword.

    Args:
        keywords: A product's keywords, the strongest first.
        vague_nouns: Whether a noun like "thing" may lead to a keyword.
        review_words: Whether adjectives like "great", as reviews use them, lead nowhere.
    """

    senses_of_a_keyword = 2

    def __init__(self, keywords: Sequence[str], vague_nouns: bool, review_words: bool) -> None:
        self.vague_nouns, self.review_words = vague_nouns, review_words
        # Weakest first: where keywords share a sense, the strongest overwrites the others.
        self.keyword_of = {
            sense: name
            for name in reversed(keywords)
            for sense in noun_senses(name)[: self.senses_of_a_keyword]
        }

    def reached(self, sentence: Sentence, explicit: list[Span]) -> Iterator[tuple[int, str]]:
        """Tokens outside the `explicit` terms that lead to a keyword, each with that keyword."""
        taken = {token for span in explicit for token in range(*span)}
        for token, lemma in enumerate(sentence.lemma):
            # A word before a noun only qualifies that noun.
            if token in taken or (token + 1 < len(sentence) and is_noun(sentence, token + 1)):
                continue
            keyword = None
            if sentence.upos[token] == "ADJ":
                keyword = self._from_adjective(sentence, token)
            elif is_noun(sentence, token) and (self.vague_nouns or not is_vague(lemma)):
                keyword = self._with_sense(noun_senses(lemma)[:1])
            if keyword:
                yield token, keyword

    def _from_adjective(self, sentence: Sentence, token: int) -> str | None:
        if self.review_words and sentence.lemma[token] in _GENERAL:
            return None
        return self._with_sense(implied_senses(sentence.lemma[token]))

    def _with_sense(self, senses: list[str]) -> str | None:
        return next((self.keyword_of[sense] for sense in senses if sense in self.keyword_of), None)


class CheckedLinks(WordNetLinks):
    """Only close synonyms, and adjectives that measure a property of the product itself."""

    senses_of_a_keyword = 1

    def __init__(self, keywords: Sequence[str], vague_nouns: bool, review_words: bool) -> None:
        super().__init__(keywords, vague_nouns, review_words)
        self.product = {word for name in keywords[:_PRODUCT_NAMES] for word in name.split()}
        self.property_of = {
            adjective: keyword
            for keyword in reversed(keywords)
            for names, adjectives in _PROPERTIES.items()
            if keyword in names.split()
            for adjective in adjectives.split()
        }

    def _from_adjective(self, sentence: Sentence, token: int) -> str | None:
        keyword = self.property_of.get(sentence.lemma[token])
        if keyword is None or keyword in sentence.lemma:  # "the size is small" names it already
            return None
        before, after = sentence.lemma[:token][-2:], sentence.lemma[token + 1 : token + 2]
        if keyword in _OF_ANYTHING:  # but what "feels cheap" is badly made
            return keyword if _SEEMING.isdisjoint([*before, *after]) else None
        is_idiom = after == ["on"]  # "big on music"
        return keyword if not is_idiom and self._describes_product(sentence, token) else None

    def _describes_product(self, sentence: Sentence, token: int) -> bool:
        """In "the buttons are small", the aspect is the buttons, and not the product's size."""
        noun = _described_noun(sentence, token)
        return noun is None or sentence.lemma[noun] in self.product


def _described_noun(sentence: Sentence, adjective: int) -> int | None:
    """By tags alone, since KBAE needs no parser. None for a pronoun, or if there is no noun."""
    for token in range(adjective + 1, len(sentence)):  # "a small black button"
        if is_noun(sentence, token):
            return token
        if sentence.upos[token] != "ADJ" and sentence.word[token] != "-":
            break
    for token in reversed(range(adjective)):
        if is_noun(sentence, token):
            return token
        if sentence.lemma[token] in ("it", "its", "this", "they"):
            break
    return None
