"""Different ways to type the same word."""

from __future__ import annotations

import unicodedata

import regex

_EVERYWHERE = {"\u2019": "'", "\u2018": "'", "\u200b": "", "\ufeff": "", "\xad": "", "\ufe0f": ""}
_BY_LANGUAGE = {
    # Cedilla forms stood in for the comma-below letters in older fonts.
    "ro": {"ş": "ș", "Ş": "Ș", "ţ": "ț", "Ţ": "Ț"},
    # Arabic yeh and kaf; the half-space, tatweel and direction marks come and go.
    "fa": {"\u064a": "\u06cc", "\u0649": "\u06cc", "\u0643": "\u06a9"}
    | dict.fromkeys("\u200c\u200d\u200e\u200f\u0640", ""),
}
_TABLES = {
    language: str.maketrans(_EVERYWHERE | own) for language, own in {**_BY_LANGUAGE, "": {}}.items()
}
# Accents and Arabic or Hebrew vowel points. The marks of Indic scripts are letters, and stay.
_ACCENTS = regex.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")


def normal_form(text: str, language: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).translate(_TABLES.get(language, _TABLES[""]))


def without_diacritics(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
