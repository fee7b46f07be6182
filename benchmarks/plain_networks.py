"""The paper's networks as one would write them in PyTorch: batches by length, and `SparseAdam`."""

import numpy as np
import torch
from torch import nn

EMBEDDING, FILTERS, WIDTH, UNITS, HIDDEN = 500, 128, 5, 32, 24


class Network(nn.Module):
    """Padding isn't masked: a batch has little, and packed sequences are slower on a CPU."""

    def __init__(self, name, vocabulary):
        super().__init__()
        torch.manual_seed(0)
        self.name = name
        embedding = nn.EmbeddingBag if name == "gap" else nn.Embedding
        self.words = embedding(vocabulary, EMBEDDING, sparse=True)
        nn.init.uniform_(self.words.weight, -0.05, 0.05)
        if name == "cnn":
            self.layer = nn.Conv1d(EMBEDDING, FILTERS, WIDTH)
        elif name != "gap":
            layer = getattr(nn, name.upper())
            self.layer = layer(EMBEDDING, UNITS, batch_first=True, bidirectional=True)
        features = {"cnn": FILTERS, "gap": EMBEDDING}.get(name, 2 * UNITS)
        self.head = nn.Sequential(nn.Linear(features, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))

    def forward(self, texts):
        features = self.words(torch.from_numpy(texts.padded(max(texts.lengths.max(), WIDTH))))
        if self.name == "cnn":
            features = self.layer(features.transpose(1, 2)).max(dim=2).values.relu()
        elif self.name != "gap":
            last = self.layer(features)[1]
            features = torch.cat(list(last[0] if self.name == "lstm" else last), dim=1)
        return self.head(features)[:, 0]

    def fit(self, X, codes, epochs, size):
        table, *others = self.parameters()
        optimizers = torch.optim.SparseAdam([table]), torch.optim.Adam(others, fused=True)
        batches, gold = _by_length(X, size), torch.from_numpy(codes).float()
        for _ in range(epochs):
            for number in torch.randperm(len(batches)):
                rows = batches[number]
                nn.functional.binary_cross_entropy_with_logits(self(X[rows]), gold[rows]).backward()
                for optimizer in optimizers:
                    optimizer.step()
                    optimizer.zero_grad()

    @torch.no_grad()
    def predict(self, X, size):
        predicted = np.empty(len(X), bool)
        for rows in _by_length(X, size):
            predicted[rows] = self(X[rows]) > 0
        return predicted


def _by_length(X, size):
    return np.split(np.argsort(X.lengths, kind="stable"), range(size, len(X), size))
