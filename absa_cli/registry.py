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
        "opinions": "tasks.opinions:Opinions",
        "clustering": "tasks.clustering:Clustering",
        "categorizing": "tasks.categorizing:Categorizing",
        "pipeline": "tasks.pipeline:PipelineTask",
    },
    "protocol": {
        "cv": "protocols.cross_validation:CrossValidation",
        "holdout": "protocols.holdout:Holdout",
        "given_folds": "protocols.cross_validation:GivenFolds",
        "all": "protocols.all_rows:AllRows",
        "all_bootstrap": "protocols.all_rows:AllRowsBootstrap",
        "leave_group_out": "protocols.leave_group_out:LeaveGroupOut",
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
        "rows": "representations.placed:PlacedRows",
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
        "jst_plus": "models.topics.plus:JstPlus",
        "sam_plus": "models.topics.plus:SamPlus",
        "self_training": "models.self_training:SelfTraining",
        "absa_per": "models.opinion_words.absa_per:AbsaPer",
        "pmi": "models.opinion_words.plain_scoring:PlainPmi",
        "lexicon": "models.opinion_words.plain_scoring:PlainSentiWordNet",
        "category_detection": "models.clusters.categories:CategoryDetector",
        "frnn_owa": "models.fuzzy_rough.frnn:FrnnOwa",
        "frovoco": "models.fuzzy_rough.frovoco:Frovoco",
        "nbsvm": "models.nbsvm:NbSvm",
        "finetune": "models.finetune.classifier:FinetunedClassifier",
        "import": "models.imported:ImportedClassifier",
        "predictions": "models.outside.predictions:PredictedLabels",
        "llm": "models.outside.llm:LlmClassifier",
    },
    "extraction": {
        "kbae": "models.extractors.kbae:Kbae",
        "cac": "models.extractors.cac:Cac",
        "frequency": "models.extractors.frequency:Frequency",
        "double_propagation": "models.extractors.propagation:DoublePropagation",
        "rsg": "models.extractors.rsg:RuleSelection",
        "crf": "models.extractors.crf:Crf",
        "finetune": "models.finetune.extractor:FinetunedExtractor",
        "import": "models.imported:ImportedExtractor",
        "predictions": "models.outside.predictions:PredictedOpinions",
        "llm": "models.outside.llm:LlmExtractor",
    },
    # Any classifier serves too, for categories.
    "opinions": {
        "finetune": "models.finetune.extractor:FinetunedOpinions",
        "pretrained": "models.pretrained.model:Pretrained",
        "import": "models.imported:ImportedExtractor",
        "predictions": "models.outside.predictions:PredictedOpinions",
        "llm": "models.outside.llm:LlmExtractor",
    },
    "clustering": {
        "som": "models.clusters.som:SomClusters",
        "kmeans": "models.clusters.kmeans:KMeansClusters",
        "import": "models.clusters.imported:ImportedClusters",
    },
    "learner": {
        "single": "learners.single:SingleModel",
        "opinions": "learners.opinions:OpinionModel",
        "one_vs_rest": "learners.opinions:OneVsRest",
        "tuned": "learners.tuned:Tuned",
        "pipeline": "learners.pipeline:Pipeline",
    },
}
MODEL_KINDS = ("classification", "extraction", "opinions", "clustering")
PLUG_IN_KINDS = ("representation", *MODEL_KINDS)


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
    if kind == "opinions" and name not in entries(kind) and name in entries("classification"):
        kind = "classification"
    if name not in entries(kind):
        elsewhere = [other for other in MODEL_KINDS if name in entries(other)]
        if elsewhere and kind in MODEL_KINDS:
            raise AbsaError(f"'{name}' is no {kind} model", f"It needs `task: {elsewhere[0]}`.")
        valid = entries(kind) | (entries("classification") if kind == "opinions" else {})
        raise AbsaError(f"unknown name '{name}'", suggest(name, valid))
    module, _, attribute = entries(kind)[name].partition(":")
    return getattr(import_module(module), attribute)


def model_kind(task: str) -> str:
    """The kind under which a task's models are registered; empty if only its stages have any."""
    return str(load("task", task).model_kind)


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
