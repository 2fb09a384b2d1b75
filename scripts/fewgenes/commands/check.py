"""`fewgenes check`: show what a cohort's files hold, and all that is wrong with them."""

import argparse
import json
from typing import Any, get_args, get_origin

import yaml

from fewgenes.assemble.dataset import inspect
from fewgenes.errors import InputError
from fewgenes.findings import Check
from fewgenes.settings.dataset import Source, Validation


def _classes(text: str) -> dict[str, str | None]:
    """A YAML mapping in which every name stays text."""
    try:
        mapping = yaml.load(text if text.lstrip().startswith("{") else f"{{{text}}}", yaml.BaseLoader)
    except yaml.YAMLError:
        mapping = None
    if not isinstance(mapping, dict) or not all(new and isinstance(new, str) for new in mapping.values()):
        raise argparse.ArgumentTypeError("write it as in the config: '{old name: new name, unwanted: null}'")
    return {old: None if new in ("null", "~") else new for old, new in mapping.items()}


def add_flags(parser: argparse.ArgumentParser, *keys: str) -> None:
    """A flag for each of these dataset keys, from its type and its help."""
    group = parser.add_argument_group("dataset keys, as in the config")
    for key in keys:
        field = Validation.model_fields[key]
        kinds: dict[Any, dict[str, Any]] = {None: {}, dict: {"type": _classes}, tuple: {"action": "append"}}
        options = kinds.get(get_origin(field.annotation), {"choices": get_args(field.annotation)})
        group.add_argument(
            *dict.fromkeys([f"--{key.replace('_', '-')}", f"--{key}"]), help=field.description, **options
        )


def dataset_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"fewgenes {command}", description=description)
    parser.add_argument("expression", help="the expression matrix")
    parser.add_argument("samples", nargs="?", help="a sample sheet or CLS file, unless the matrix has the labels")
    add_flags(parser, *(key for key in Source.model_fields if key not in ("expression", "study", "samples")))
    return parser


def given_keys(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        key: value for key, value in vars(arguments).items() if key in Validation.model_fields and value is not None
    }


def report(spec: dict[str, Any], as_json: bool = False) -> Check:
    """Print what was read, and then raise the problems, if any."""
    check = inspect({"": Source(**spec)})[1]
    if text := json.dumps(check.as_dict(), indent=1) if as_json else check.as_text():
        print(text, flush=True)
    try:
        check.findings.stop_on_problems()
    except InputError as error:
        hint = "\n\nOn the command line, `key: value` is --key 'value'." * ("`" in str(error))
        raise InputError(f"{error}{hint}") from error
    return check


def main(argv: list[str]) -> None:
    parser = dataset_parser("check", "Show what a cohort's files hold, and all that is wrong with them.")
    parser.add_argument("--json", action="store_true", help="print the content of check.json")
    arguments = parser.parse_intermixed_args(argv)
    report(given_keys(arguments), arguments.json)
