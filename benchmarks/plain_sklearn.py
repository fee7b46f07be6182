"""`python plain_sklearn.py REVIEWS.json tfidf|lsi MODEL...` prints accuracies over 10 x 5 folds.

Words are counted once, the models share each fold's features, and all cores share the folds.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

MODELS = {
    "svm": LinearSVC(),
    "random_forest": RandomForestClassifier(random_state=0),
    "logistic_regression": LogisticRegression(),
    # scikit-learn has no voted perceptron; the averaged one is its cheaper relative.
    "voted_perceptron": SGDClassifier(
        loss="perceptron", learning_rate="constant", eta0=1, average=True, max_iter=1, tol=None
    ),
}


def accuracies(counts, labels, train, test, representation, models):
    steps = [TfidfTransformer(sublinear_tf=True)]
    if representation == "lsi":
        counts = counts[:, counts[train].getnnz(axis=0) >= 2]
        steps += [TruncatedSVD(30, random_state=0), StandardScaler()]
    features = make_pipeline(*steps)
    seen, unseen = features.fit_transform(counts[train]), features.transform(counts[test])
    fitted = (clone(MODELS[name]).fit(seen, labels[train]) for name in models)
    return [model.score(unseen, labels[test]) for model in fitted]


def main(path, representation, *models):
    reviews = pd.read_json(path)
    counts, labels = (
        CountVectorizer().fit_transform(reviews["text"]),
        reviews["label"].factorize()[0],
    )
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0).split(counts, labels)
    scores = Parallel(n_jobs=-1)(
        delayed(accuracies)(counts, labels, *fold, representation, models) for fold in folds
    )
    print(", ".join(f"{mean:.3f}" for mean in np.mean(scores, axis=0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
