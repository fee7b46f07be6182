"""Running texts through a frozen encoder. Any edit to this file renews all cached vectors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from absa_cli.encoders.frozen import Batch, FrozenEncoder, Precision, frozen_encoder
from absa_cli.encoders.hub import HubModel, kept_around
from absa_cli.encoders.sentence_encoders import Recipe
from absa_cli.support.arrays import Array

Focused = tuple[str, tuple[int, int]]  # a text and where its term lies; (0, 0) if nowhere
_TEXTS_AT_ONCE = 4096


@dataclass(frozen=True)
class Embedder:
    """Everything that decides a text's vector."""

    model: HubModel
    device: str
    precision: Precision
    max_length: int
    pooling: str
    layer: int | None
    recipe: Recipe

    def embed(self, texts: list[Focused]) -> Iterator[tuple[list[int], Array]]:
        """Positions in `texts` and their vectors, some at a time.

        A text with several terms goes through the network once, unless it is cut differently.
        """
        encoder = frozen_encoder(self.model, self.device, self.precision, self.layer)
        order = sorted(range(len(texts)), key=lambda n: (len(texts[n][0]), texts[n][0]))
        for start in range(0, len(order), _TEXTS_AT_ONCE):
            chunk = {n: texts[n] for n in order[start : start + _TEXTS_AT_ONCE]}
            yield from self._vectors(encoder, chunk)

    def _vectors(
        self, encoder: FrozenEncoder, texts: dict[int, Focused]
    ) -> Iterator[tuple[list[int], Array]]:
        users: dict[tuple[int, ...], list[tuple[int, list[int]]]] = defaultdict(list)
        tokens = self._tokens(encoder, list(texts.values()))
        for position, (ids, pooled) in zip(texts, tokens, strict=True):
            users[ids].append((position, pooled))

        def vectors_of(batch: Batch) -> dict[int, Array]:
            return {
                position: self.recipe.vector(states, pooled)
                for ids, states in zip(batch, encoder.states(batch), strict=True)
                for position, pooled in users[ids]
            }

        for done in encoder.in_rounds(vectors_of, _batches(users, encoder.batch_tokens)):
            found = {position: vector for each in done for position, vector in each.items()}
            yield list(found), np.stack(list(found.values()))

    def _tokens(
        self, encoder: FrozenEncoder, texts: list[Focused]
    ) -> Iterator[tuple[tuple[int, ...], list[int]]]:
        """Each text's token ids, and the positions whose states make its vector."""
        prompt, spelled = self.recipe.prompt, str.lower if self.recipe.lowercase else str
        encodings = encoder.encodings([spelled(prompt + text) for text, _ in texts])
        most = min(encoder.most_tokens, self.max_length)
        for encoding, (_, focus) in zip(encodings, texts, strict=True):
            start, end = (place + len(prompt) * any(focus) for place in focus)
            opening = [n for n, span in enumerate(encoding.offsets) if 0 < span[1] <= len(prompt)]
            kept = kept_around(encoding, (start, end), most)
            if not set(opening) <= set(kept):  # a text that is cut keeps its prompt
                kept = sorted({*opening, *kept_around(encoding, (start, end), most - len(opening))})
            every = encoding.ids
            ids = tuple(every[n] for n in kept) or (encoder.filler,)
            pooled = [0] if self.pooling == "first" else []
            if opening and not self.recipe.pools_prompt:
                pooled = [at for at, n in enumerate(kept) if n > opening[-1]]
            if self.pooling == "term":
                spans = encoding.offsets
                pooled = [
                    at for at, n in enumerate(kept) if spans[n][0] < end and spans[n][1] > start
                ]
            yield ids, pooled or list(range(len(ids)))


def _batches(texts: Iterable[tuple[int, ...]], tokens: int) -> list[Batch]:
    """Texts of one token count share a batch, so none is padded and none affects another."""
    by_length: dict[int, Batch] = defaultdict(list)
    for ids in texts:
        by_length[len(ids)].append(ids)
    batches = []
    for length, alike in by_length.items():
        size = max(tokens // length, 1)
        batches += [alike[n : n + size] for n in range(0, len(alike), size)]
    return batches
