"""Names to components. Nothing is imported until a config asks for it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib import import_module, metadata
from typing import Any

from absa_cli.support.errors import AbsaError, suggest

# Saved models store these names, so a name never changes its meaning.
BUILT_IN = {
    "task": {
        "classification": "tasks.classification:Classification",
        "extraction": "tasks.extraction:Extraction",
        "clustering": "tasks.clustering:Clustering",
        "pipeline": "tasks.pipeline:Pipeline",
    },
    "representation": {
        "tfidf": "representations.tfidf:Tfidf",
        "lsi": "representations.lsi:Lsi",
        "sequence": "representations.sequence:TokenSequence",
        "word2vec": "representations.word2vec:Word2Vec",
        "sentiwordnet": "representations.sentiwordnet:SentiWordNetScores",
        "transformer": "representations.transformer:Transformer",
        "ngrams": "representations.ngrams:Ngrams",
        "annotations": "representations.annotated:AnnotatedText",
        "lemma_vectors": "representations.lemma_vectors:LemmaVectors",
        "sentences": "representations.sentences:Sentences",
        "text": "representations.raw:RawText",
    },
    "classification": {
        "majority": "models.majority:Majority",
        "svm": "models.linear:Svm",
        "random_forest": "models.forest:RandomForest",
        "logistic_regression": "models.linear:LogisticRegression",
        "naive_bayes": "models.classical:NaiveBayes",
        "knn": "models.classical:NearestNeighbours",
        "voted_perceptron": "models.perceptron:VotedPerceptron",
        "mlp": "models.classical:MultilayerPerceptron",
        "cnn": "models.networks.cnn:Cnn",
        "gap": "models.networks.gap:Gap",
        "gru": "models.networks.recurrent:Gru",
        "lstm": "models.networks.recurrent:Lstm",
        "jst": "models.topics.jst:Jst",
        "asum": "models.topics.asum:Asum",
        "sam": "models.topics.sam:Sam",
        "self_training": "models.self_training:SelfTraining",
        "absa_per": "models.opinions.absa_per:AbsaPer",
        "pmi": "models.opinions.plain_scoring:PlainPmi",
        "lexicon": "models.opinions.plain_scoring:PlainSentiWordNet",
        "category_detection": "models.clusters.categories:CategoryDetector",
        "frnn_owa": "models.fuzzy_rough.frnn:FrnnOwa",
        "frovoco": "models.fuzzy_rough.frovoco:Frovoco",
        "nbsvm": "models.nbsvm:NbSvm",
        "finetune": "models.finetune.classifier:FinetunedClassifier",
        "import": "models.imported:Imported",
    },
    "extraction": {
        "kbae": "models.extractors.kbae:Kbae",
        "cac": "models.extractors.cac:Cac",
        "frequency": "models.extractors.frequency:Frequency",
        "double_propagation": "models.extractors.propagation:DoublePropagation",
        "rsg": "models.extractors.rsg:RuleSelection",
        "crf": "models.extractors.crf:Crf",
        "finetune": "models.finetune.extractor:FinetunedExtractor",
    },
    "clustering": {
        "som": "models.clusters.som:SomClusters",
        "kmeans": "models.clusters.kmeans:KMeansClusters",
    },
    "learner": {
        "predictor": "tasks.predictor:Predictor",
        "tuned": "tasks.tuning:Tuned",
        "chain": "tasks.chain:Chain",
        "clusterer": "tasks.clustering:Clusterer",
    },
}
PLUG_IN_KINDS = ("representation", "classification", "extraction", "clustering")


@cache
def entries(kind: str) -> dict[str, str]:
    """Name to `module:attribute`, with plug-ins from the entry point group `absa.KIND`."""
    found = {name: f"absa_cli.{target}" for name, target in BUILT_IN[kind].items()}
    for point in metadata.entry_points(group=f"absa.{kind}") if kind in PLUG_IN_KINDS else ():
        if found.setdefault(point.name, point.value) != point.value:
            raise AbsaError(
                f"the plug-in {point.value} takes the name '{point.name}' of {found[point.name]}",
                "Rename its entry point, or uninstall it.",
            )
    return found


def load(kind: str, name: str) -> Any:
    """The class behind a name."""
    if name not in entries(kind):
        elsewhere = [other for other in PLUG_IN_KINDS[1:] if name in entries(other)]
        if elsewhere and kind in PLUG_IN_KINDS[1:]:
            raise AbsaError(f"'{name}' is no {kind} model", f"It needs `task: {elsewhere[0]}`.")
        raise AbsaError(f"unknown name '{name}'", suggest(name, entries(kind)))
    module, _, attribute = entries(kind)[name].partition(":")
    return getattr(import_module(module), attribute)


def build(kind: str, choice: Mapping[str, Any]) -> Any:
    """A component from its validated block, `{name: ..., option: ...}`."""
    return load(kind, choice["name"])(**{k: v for k, v in choice.items() if k != "name"})


def identify(cls: type) -> tuple[str, str] | None:
    """The kind and name under which a class is registered."""
    for kind in BUILT_IN:
        for name, target in entries(kind).items():
            module, _, attribute = target.partition(":")
            if attribute == cls.__name__ and cls.__module__.startswith(module):
                return kind, name
    return None
