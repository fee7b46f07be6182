"""The blocks of a config. Their descriptions are the config reference."""

from __future__ import annotations

import typing
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from absa_cli import registry
from absa_cli.support.components import FilePath, NameOrPath
from absa_cli.support.errors import AbsaError, suggest

BlockT = TypeVar("BlockT", bound=BaseModel)
Choice = dict[str, Any]  # a component's name and every one of its options
KeepOrRemove = Literal["keep", "remove"]
TrainSize = int | Literal["all"]


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _plain(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _language_code(code: str) -> str:
    primary = code.strip().lower().replace("_", "-").partition("-")[0]
    if not (primary.isalpha() and 2 <= len(primary) <= 3):
        raise ValueError("expected an ISO 639 code such as en, ro or fa")
    return primary


def _train_sizes(value: Any) -> list[TrainSize]:
    """From the smallest to the largest."""
    sizes = list(_as_list(value))
    numbers = [size for size in sizes if size != "all"]
    if not (sizes and all(type(size) is int and size > 0 for size in numbers)):
        raise ValueError("expected numbers of rows, and perhaps `all`, as in [64, 256, all]")
    if len(set(sizes)) < len(sizes):
        raise ValueError("a size is repeated")
    return [*sorted(numbers), *(size for size in sizes if size == "all")]


def registered(kind: str) -> AfterValidator:
    """Accepts only the names that the registry has under `kind`."""

    def check(name: str) -> str:
        if name not in registry.entries(kind):
            raise ValueError(f"expected one of {', '.join(registry.entries(kind))}")
        return name

    return AfterValidator(check)


Text = Annotated[str, BeforeValidator(_plain)]
TextList = Annotated[list[Text], BeforeValidator(_as_list)]
Language = Annotated[str, AfterValidator(_language_code)]


def key(default: Any, description: str, **bounds: Any) -> Any:
    return Field(default=default, description=description, **bounds)


class Block(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


class Preprocess(Block):
    """How text becomes tokens. Transformers and taggers don't use it."""

    lowercase: bool = key(True, "Ignore letter case.")
    links: KeepOrRemove = key("remove", "Web addresses.")
    mentions: KeepOrRemove = key("keep", "`@name`.")
    digits: KeepOrRemove = key("keep", "Digits.")
    punctuation: KeepOrRemove = key("keep", "Punctuation, symbols and emoji; kept for emoticons.")
    diacritics: KeepOrRemove = key("keep", "Accents. Both forms of Romanian ș and ț always agree.")
    stopwords: KeepOrRemove = key("keep", "Function words. Negations and opinions always stay.")
    stopword_list: TextList | None = key(None, "Your own stop words, instead of the language's.")
    negations: TextList | None = key(None, "The language's negations, if absa doesn't know them.")
    stem: bool = key(False, "Reduce words to Snowball stems.")

    def keys_in_use(self) -> set[str]:
        """Those that cleaning reads: the word lists matter only where stop words are removed."""
        lists = {"stopword_list", "negations"} if self.stopwords == "keep" else set()
        return set(Preprocess.model_fields) - lists


class Annotate(Block):
    """The tagger: `{spacy: NAME}`, `{treebank: FILE}` or `none`. The language sets the default."""

    spacy: NameOrPath | None = key(None, "An installed spaCy pipeline.")
    treebank: FilePath | None = key(None, "A CoNLL-U file to train a tagger on.")
    none: bool = key(False, "No tagger: tokens and sentences only.")

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, value: Any) -> Any:
        return {"none": True} if value == "none" else value

    @model_validator(mode="after")
    def _one_tagger(self) -> Self:
        if bool(self.spacy) + bool(self.treebank) + self.none > 1:
            raise ValueError("choose one of `spacy`, `treebank` and `none`")
        return self


class Evaluation(Block):
    """How variants are scored."""

    protocol: Annotated[str, registered("protocol")] | None = key(
        None,
        "`cv`, `holdout`, `all`, `all_bootstrap`, `leave_group_out` or `given_folds`. By default "
        "`given_folds` with `dataset.fold`, `cv` if you give `folds`, `holdout` if the data has a "
        "dev or test part, `all` if every model is label-free (`all_bootstrap` if one is "
        "`predictions` or `llm`), else `cv`.",
    )
    folds: int = key(5, "Folds of `cv`.", ge=2, le=1000)
    repeats: int = key(
        1, "Repeats of `cv`; seeds under the others, but for `leave_group_out`.", ge=1, le=1000
    )
    train_sizes: Annotated[list[TrainSize], BeforeValidator(_train_sizes)] | None = key(
        None, "Numbers of training rows, and perhaps `all`, for a learning curve."
    )
    test_size: float = key(0.2, "The share held out when there is no test set.", gt=0, lt=1)
    confidence: float = key(0.95, "Level of the intervals and tests.", ge=0.5, lt=1)
    interval: Literal["corrected", "plain"] = key(
        "corrected", "Under `cv`: Nadeau and Bengio's interval, or the papers' narrower one."
    )
    resamples: int | None = key(
        None,
        "Bootstrap draws for a holdout; by default 1,000, or more where many pairs are compared.",
        ge=100,
        le=100_000,
    )
    metric: str | None = key(None, "What ranks, tests and tunes variants; the task's main one.")
    inner_folds: int = key(5, "Folds that `tune` uses where there is no dev set.", ge=2, le=100)


class TextSettings(Block):
    """Everything that decides how a text is read."""

    language: Language = "en"
    preprocess: Preprocess = Preprocess()
    annotate: Annotate = Annotate()


class Method(Block):
    """A representation and a model, with the alternatives that `tune` chooses among."""

    representation: Choice
    model: Choice
    candidates: dict[str, Method] = {}
    written: tuple[str, ...] = Field((), exclude=True)  # the dotted options that the user gave


def _refuse_true_for_a_number(block: type[BaseModel], value: Any, place: str) -> None:
    """pydantic would read `k: true` as 1."""
    for name, given in value.items() if isinstance(value, dict) else ():
        field = block.model_fields.get(name)
        if isinstance(given, bool) and field and field.annotation in (int, float, int | None):
            raise AbsaError(f"{place}.{name}: expected a number".lstrip("."))


def validated(block: type[BlockT], value: Any, place: str) -> BlockT:
    """Validate, or raise an error that names the dotted key and the nearest valid name."""
    _refuse_true_for_a_number(block, value, place)
    try:
        return block.model_validate(value)
    except ValidationError as failure:
        error = failure.errors()[0]
    steps = [str(step) for step in error["loc"] if "[" not in str(step)]
    where = ".".join(filter(None, [place, *steps]))
    if error["type"] == "extra_forbidden":
        raise AbsaError(f"{where}: unknown key", suggest(steps[-1], _keys_at(block, steps[:-1])))
    problem = error["msg"].removeprefix("Value error, ")
    if error["type"] == "model_type":
        problem = "expected keys and values"
    given = "" if isinstance(error["input"], dict) else f" (got {str(error['input'])[:60]!r})"
    raise AbsaError(f"{where}: {problem[0].lower()}{problem[1:]}{given}")


def _keys_at(block: type[BaseModel], steps: list[str]) -> list[str]:
    for step in steps:
        hint = block.model_fields[step].annotation if step in block.model_fields else None
        for inner in (hint, *typing.get_args(hint)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                block = inner
    return [field.alias or name for name, field in block.model_fields.items()]
