"""Names of aspects that mean the same."""

from __future__ import annotations

from collections.abc import Mapping

from absa_cli.models.extractors.related_words import noun_senses

# Reviews use these as synonyms, though their first senses differ.
_IN_REVIEWS = {"cost": "price", "pricing": "price", "packing": "packaging", "vibe": "ambience"}


def leading_names(counts: Mapping[str, int], wordnet: bool) -> dict[str, str]:
    """Each name's commonest synonym, or itself.

    Names agree if only spaces part them (`ice cream`), or, with `wordnet`, if their first senses
    are one. Later senses are left alone: they would make an `order` a `club`.
    """
    leaders: dict[str, str] = {}
    result = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        keys = [name.replace(" ", "")]
        if wordnet:
            keys += noun_senses(_IN_REVIEWS.get(name, name))[:1]
        result[name] = next((leaders[key] for key in keys if key in leaders), name)
        for key in keys:
            leaders.setdefault(key, result[name])
    return result
