"""`fewgenes predict`: classify new samples from model.json alone."""

import argparse
import sys

from fewgenes.commands.check import add_flags
from fewgenes.files import format_table
from fewgenes.inputs.dataset import load_samples
from fewgenes.model.model import Model
from fewgenes.model.predict import predict

READING = ("orientation", "ignore", "sheet", "decimal", "encoding")


def main(argv: list[str]) -> None:
    description = "Write each sample's call, probabilities and flags as TSV. Warnings go to stderr."
    parser = argparse.ArgumentParser(prog="fewgenes predict", description=description)
    parser.add_argument("model", help="results/<dataset>/model.json")
    parser.add_argument("expression", help="the new samples, in any format that a dataset may have")
    parser.add_argument(
        "--align",
        choices=["sample", "cohort", "none"],
        default="sample",
        help="sample (default): map each sample that is on another scale onto the training scale. cohort: also "
        "standardise each gene within this file, which must then mix the classes as training did",
    )
    add_flags(parser, *READING)
    arguments = parser.parse_args(argv)
    model = Model.load(arguments.model)
    spec = {key: value for key in ("expression", *READING) if (value := getattr(arguments, key)) is not None}
    cohort, check = load_samples(spec, [*model.genes, *model.sketches.genes])
    found = predict(model, cohort, arguments.align)
    for warning in (*check.as_dict()["warnings"], *found.warnings):
        print(f"Warning: {warning}", file=sys.stderr)
    sys.stdout.write(format_table(found.table))
