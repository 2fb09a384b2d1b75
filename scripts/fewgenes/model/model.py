"""model.json: everything needed to call a new sample. docs/model.md describes the format."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from fewgenes.errors import InputError
from fewgenes.files import StrPath, read_json, write_json
from fewgenes.model.normaliser import Normaliser, SampleTransform
from fewgenes.model.reference import ClassReference, ScaleReference, Sketches
from fewgenes.model.rules import KernelRule, LinearRule, Rule

FORMAT_VERSION = 1


def _from_json(kind: type, fields: dict[str, Any]) -> Any:
    return kind(**{key: np.array(value) if isinstance(value, list) else value for key, value in fields.items()})


@dataclass(frozen=True)
class Model:
    method: str
    classes: np.ndarray
    genes: np.ndarray
    descriptions: np.ndarray
    stand_ins: dict[str, list[str]]
    scale: str
    normaliser: Normaliser
    """Of `genes` alone."""
    all_genes: np.ndarray
    """The genes over which a sample's total, median or spread is taken. Empty if the model takes none."""
    rule: Rule
    class_reference: ClassReference
    scale_reference: ScaleReference | None
    sketches: Sketches

    def save(self, path: StrPath) -> None:
        normaliser = self.normaliser
        content = {
            "format_version": FORMAT_VERSION,
            "method": self.method,
            "classes": self.classes,
            "genes": self.genes,
            "descriptions": self.descriptions,
            "stand_ins": self.stand_ins,
            "preprocessing": {
                "scale": self.scale,
                **asdict(normaliser.transform),
                "means": normaliser.means,
                "sds": normaliser.sds,
                "all_genes": self.all_genes,
            },
            "coefficients": {
                "kind": "linear" if isinstance(self.rule, LinearRule) else "rbf",
                **asdict(self.rule),
            },
            "training": {
                "classes": asdict(self.class_reference),
                "scale": self.scale_reference and asdict(self.scale_reference),
                "sketches": asdict(self.sketches),
            },
        }
        write_json(content, path)

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> Self:
        if content["format_version"] != FORMAT_VERSION:
            raise ValueError(f"its format_version is {content['format_version']}, which needs a newer fewgenes")
        steps, coefficients, training = content["preprocessing"], content["coefficients"], content["training"]
        scale, all_genes = steps.pop("scale"), np.array(steps.pop("all_genes"), dtype=str)
        means, sds = (np.array(steps.pop(key), dtype=float) for key in ("means", "sds"))
        model = cls(
            method=content["method"],
            classes=np.array(content["classes"], dtype=str),
            genes=np.array(content["genes"], dtype=str),
            descriptions=np.array(content["descriptions"], dtype=str),
            stand_ins=content["stand_ins"],
            scale=scale,
            normaliser=Normaliser(SampleTransform(**steps), means, sds),
            all_genes=all_genes,
            rule=_from_json({"linear": LinearRule, "rbf": KernelRule}[coefficients.pop("kind")], coefficients),
            class_reference=_from_json(ClassReference, training["classes"]),
            scale_reference=training["scale"] and _from_json(ScaleReference, training["scale"]),
            sketches=_from_json(Sketches, training["sketches"]),
        )
        scores = model.rule.scores(np.zeros((1, len(model.genes))))
        if not len(model.genes) == len(means) == len(sds) or scores.shape[1] != len(model.classes):
            raise ValueError("its genes, classes and constants differ in number")
        return model

    @classmethod
    def load(cls, path: StrPath) -> Self:
        try:
            return cls._from_content(read_json(path))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path} is not a model.json that this fewgenes can read: {cause}.") from None
