"""A predictor as model.json. docs/model.md describes the format."""

import numpy as np
from pydantic import TypeAdapter, ValidationError

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.files import StrPath, read_json, write_json
from fewgenes.model import format1
from fewgenes.model.predictor import Predictor
from fewgenes.phrases import listing

FORMAT_VERSION = 2
_FORMAT = TypeAdapter(Predictor)


def save_model(predictor: Predictor, path: StrPath) -> None:
    write_json({"format_version": FORMAT_VERSION, **_FORMAT.dump_python(predictor, by_alias=True)}, path)


def _read(path: StrPath) -> Predictor:
    content = read_json(path)
    if not isinstance(content, dict):
        raise ValueError("it holds no keys")
    if (version := content.pop("format_version")) not in (1, FORMAT_VERSION):
        raise ValueError(f"its format_version is {version!r}, which needs a newer fewgenes")
    model = _FORMAT.validate_python(format1.migrate(content) if version == 1 else content)
    try:
        genes = np.unique(["", *model.measured, *(gene for step in model.steps for gene in getattr(step, "genes", ()))])
        trial = Cohort.of(np.ones((1, len(genes))), ["trial"], genes, model.scale)
        shapes = {model.training.means.shape, (model.predict(trial).probabilities.shape[1], len(model.descriptions))}
    except (ValueError, IndexError, StopIteration):
        shapes = set()
    if shapes != {(len(model.classes), len(model.genes))} or len(model.scorer.intercepts) != len(model.classes):
        raise ValueError("its genes, classes and constants differ in number")
    return model


def load_model(path: StrPath) -> Predictor:
    try:
        return _read(path)
    except ValidationError as error:
        cause = listing((f"`{'.'.join(map(str, e['loc']))}`: {e['msg'].lower()}" for e in error.errors()), 3)
    except KeyError as error:
        cause = f"it has no {error}"
    except (TypeError, AttributeError):
        cause = "`preprocessing` or `training` holds a key of the wrong type"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"{path} is not a model.json that this fewgenes can read: {cause}.")
