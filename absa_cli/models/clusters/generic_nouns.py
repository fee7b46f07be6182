"""Common nouns that name no aspect of any product: words of time, and filler.

The lists are model-written. The Romanian one was developed on the commonest nouns of LaRoSeDa's
training part. The English one is its counterpart, and was developed on no data.
"""

from __future__ import annotations

from absa_cli.text.wordlists import word_key

# The Romanian lists also have the short forms of reviews, such as `sapt` and `buc`.
_TIME = {
    "ro": """zi oră lună săptămână an minut secundă oară dată timp vreme moment momentan clipă
        perioadă interval dimineață prânz seară noapte weekend început sfârșit final viitor trecut
        prezent continuare parcurs curând min sec sapt ianuarie februarie martie aprilie iunie
        iulie august septembrie octombrie noiembrie decembrie""",
    "en": """day hour month week year minute second time while moment period morning afternoon
        evening night weekend today yesterday tomorrow beginning end future past date min sec hr
        hrs january february april june july august september october november december""",
}
_FILLER = {
    "ro": """ok fel treabă concluzie lucru chestie fapt parte rest punct vedere părere caz mod
        motiv cauză gen tip exemplu idee seamă bază rând urmă urmare regulă tot totalitate general
        capitol sens situație nevoie vorbă cuvânt om lume loc pic bucată buc jumătate jumate aprox
        majoritate grămadă sincer ex cam cât cică până per oriunde produs voie gând
        sfat noroc șansă vină""",
    "en": """ok okay thing stuff way kind sort type lot bit fact part rest point view opinion
        conclusion reason example idea matter sense situation need people person one half couple
        approx majority bunch anything something everything nothing etc product item thought advice
        luck chance""",
}
LANGUAGES = tuple(_TIME)


def generic_nouns(language: str) -> set[str]:
    """As `word_key`s. Other languages than `LANGUAGES` have none."""
    words = f"{_TIME.get(language, '')} {_FILLER.get(language, '')}".split()
    return {word_key(word, language) for word in words}
