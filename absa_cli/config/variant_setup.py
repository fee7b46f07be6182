"""All that decides one variant."""

from __future__ import annotations

from absa_cli import registry
from absa_cli.config.dataset import Dataset
from absa_cli.config.schema import (
    Annotate,
    Block,
    Evaluation,
    Method,
    Preprocess,
    TextList,
    TextSettings,
)
from absa_cli.config.stages import StageBlock


class Setup(Block):
    """One variant, with every default filled in."""

    task: str
    dataset: Dataset
    fields: TextList | None = None
    preprocess: Preprocess = Preprocess()
    annotate: Annotate = Annotate()
    method: Method | None = None
    stages: list[StageBlock] = []
    evaluation: Evaluation = Evaluation()
    seed: int = 0

    def methods(self) -> list[tuple[str, Method]]:
        """Its own method, or those of its stages and branches, each with the kind of its model."""
        methods = [(registry.model_kind(self.task), self.method)]
        for stage in self.stages:
            methods += [(stage.task, stage.method)]
            methods += [(stage.task, branch.method) for branch in stage.branches.values()]
        return [(task, method) for task, method in methods if method]

    def text_settings(self, language: str) -> TextSettings:
        return TextSettings(language=language, preprocess=self.preprocess, annotate=self.annotate)
