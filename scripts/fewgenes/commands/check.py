"""`fewgenes check`: show what a cohort's files hold, and all that is wrong with them."""

import argparse
import json
from typing import Any

import yaml

from fewgenes.errors import InputError
from fewgenes.inputs.dataset import inspect_dataset
from fewgenes.inputs.findings import Check


def _classes(text: str) -> dict[str, str | None]:
    """A YAML mapping in which every name stays text."""
    try:
        mapping = yaml.load(text if text.lstrip().startswith("{") else f"{{{text}}}", yaml.BaseLoader)
    except yaml.YAMLError:
        mapping = None
    if not isinstance(mapping, dict) or not all(new and isinstance(new, str) for new in mapping.values()):
        raise argparse.ArgumentTypeError("write it as in the config: '{old name: new name, unwanted: null}'")
    return {old: None if new in ("null", "~") else new for old, new in mapping.items()}


FLAGS: dict[str, dict[str, Any]] = {
    "label": {"metavar": "NAME", "help": "the column that holds the classes"},
    "classes": {
        "type": _classes,
        "metavar": "MAP",
        "help": "rename, merge or drop: '{old: new, unwanted: null}'",
    },
    "split": {"metavar": "NAME", "help": "the column that says train or test"},
    "group": {"metavar": "NAME", "help": "the column that names the patient"},
    "group_pattern": {
        "metavar": "REGEX",
        "help": "picks the patient out of that column, or of the sample id",
    },
    "batch": {"metavar": "NAME", "help": "the column that names the batch"},
    "scale": {"choices": ["log", "linear", "counts"]},
    "annotation": {"metavar": "FILE", "help": "a table of gene symbols or descriptions"},
    "orientation": {"choices": ["genes_in_rows", "samples_in_rows"]},
    "ignore": {
        "action": "append",
        "metavar": "NAME",
        "help": "a row or column to leave out; may be repeated",
    },
    "sheet": {"metavar": "NAME", "help": "the sheet of the expression workbook"},
    "samples_sheet": {"metavar": "NAME", "help": "the sheet of the samples workbook"},
    "decimal": {"choices": [".", ","], "metavar": "MARK", "help": "the decimal mark, . or ,"},
    "encoding": {"metavar": "NAME", "help": "of text files that are not UTF-8, such as cp1252"},
    "cls_numbers": {
        "choices": ["index", "appearance"],
        "help": "as GenePattern, or as GSEA, reads a CLS file",
    },
}


def add_flags(parser: argparse.ArgumentParser, *keys: str) -> None:
    """A flag for each of these dataset keys."""
    group = parser.add_argument_group("dataset keys, as in the config")
    for key in keys:
        group.add_argument(*dict.fromkeys([f"--{key.replace('_', '-')}", f"--{key}"]), **FLAGS[key])


def dataset_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"fewgenes {command}", description=description)
    parser.add_argument("expression", help="the expression matrix")
    parser.add_argument("samples", nargs="?", help="a sample sheet or CLS file, unless the matrix has the labels")
    add_flags(parser, *FLAGS)
    return parser


def spec_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """The dataset keys that were given."""
    given = vars(arguments)
    return {key: given[key] for key in ("expression", "samples", *FLAGS) if given.get(key) is not None}


def report(spec: dict[str, Any], as_json: bool = False) -> Check:
    """Print what was read, and then raise the problems, if any."""
    check = inspect_dataset(spec)
    if text := json.dumps(check.as_dict(), indent=1) if as_json else check.as_text():
        print(text, flush=True)
    try:
        check.stop_on_problems()
    except InputError as error:
        hint = "\n\nOn the command line, `key: value` is --key 'value'." * ("`" in str(error))
        raise InputError(f"{error}{hint}") from error
    return check


def main(argv: list[str]) -> None:
    parser = dataset_parser("check", "Show what a cohort's files hold, and all that is wrong with them.")
    parser.add_argument("--json", action="store_true", help="print the content of check.json")
    arguments = parser.parse_intermixed_args(argv)
    report(spec_of(arguments), arguments.json)
