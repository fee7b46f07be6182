"""The plain way: `python plain_sklearn.py REVIEWS.json tfidf|lsi MODEL...` prints accuracies."""

import sys

import pandas as pd
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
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


def main(path: str, representation: str, *models: str) -> None:
    reviews = pd.read_json(path)
    steps = [TfidfVectorizer(sublinear_tf=True)]
    if representation == "lsi":
        steps = [TfidfVectorizer(sublinear_tf=True, min_df=2), TruncatedSVD(30), StandardScaler()]
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0)
    results = (
        cross_validate(
            make_pipeline(*steps, MODELS[name]),
            reviews["text"],
            reviews["label"],
            cv=folds,
            n_jobs=2,
        )
        for name in models
    )
    print(", ".join(f"{result['test_score'].mean():.3f}" for result in results))


if __name__ == "__main__":
    main(*sys.argv[1:])
