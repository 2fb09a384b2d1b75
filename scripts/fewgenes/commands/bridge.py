"""`fewgenes bridge`: fit a model to another lab, from a few of its samples of known class."""

import argparse
import sys
from pathlib import Path

from fewgenes.assemble.dataset import load_samples
from fewgenes.commands.check import add_flags, given_keys
from fewgenes.commands.predict import READING, print_warnings
from fewgenes.errors import InputError
from fewgenes.files import format_table, sha256
from fewgenes.model.assay import assay_sheet
from fewgenes.model.bridge import bridge
from fewgenes.model.storage import load_model, save_model
from fewgenes.phrases import tally
from fewgenes.settings.dataset import Source


def main(argv: list[str]) -> None:
    description = "Fit a model to another lab, from two or three samples of each class. Prints the new assay sheet."
    parser = argparse.ArgumentParser(prog="fewgenes bridge", description=description)
    parser.add_argument("model", help="results/<dataset>/model.json")
    parser.add_argument("expression", help="the model's genes, as that lab measured them")
    parser.add_argument("samples", nargs="?", help="a sample sheet with their classes, unless the matrix has them")
    parser.add_argument("--output", type=Path, required=True, metavar="NEW_MODEL", help="where to write the new model")
    add_flags(parser, "label", "classes", "samples_sheet", "cls_numbers", *READING)
    arguments = parser.parse_intermixed_args(argv)
    model, spec, output = load_model(arguments.model), Source(**given_keys(arguments)), arguments.output
    if output.exists() and any(output.samefile(path) for path in (arguments.model, *spec.files) if Path(path).exists()):
        raise InputError(f"--output {output} is one of the inputs, and would be lost. Name another file.")
    known, check = load_samples(spec, model.measured.tolist(), classes=model.classes.tolist())
    source = Path(arguments.expression)
    bridged, found = bridge(model, known, spec.scale != "auto", source.name, sha256(source))
    print_warnings(check.findings, found)
    save_model(bridged, output)
    record = bridged.bridges[-1]
    print(f"Wrote {output}, bridged with {tally(record.samples, 30)} on the {record.scale} scale.", file=sys.stderr)
    sys.stdout.write(format_table(assay_sheet(bridged)))
