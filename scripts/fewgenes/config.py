"""Check a config against the schema, say plainly what is wrong with it, and fill in the defaults.

The Snakefile calls this, so it uses only what Snakemake itself depends on.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from fewgenes.errors import InputError
from fewgenes.methods.registry import METHODS, RANKERS


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def load_schema(root: Path) -> dict[str, Any]:
    """The config's schema, with the keys of a cohort and the names of methods, rankers and studies put in."""
    schema = read_yaml(root / "workflow/schemas/config.schema.yaml")
    cohort = read_yaml(root / "workflow/schemas/dataset.schema.yaml")["properties"]
    # YAML anchors make each of these one object wherever the schema uses it.
    parts = schema["$defs"]
    parts["dataset"]["properties"].update(cohort)
    parts["validation"]["properties"].update(cohort)
    parts["method"]["enum"].extend(METHODS)
    parts["measure"]["enum"].extend(RANKERS)
    parts["study"]["enum"].extend(read_yaml(root / "resources/studies.yaml"))
    return schema


def _typed(value: Any, schema: Mapping[str, Any]) -> Any:
    """YAML reads 1e-3 as text, and `--config` reads every nested value so. 5.0 is a count too."""
    if isinstance(value, str) and not Draft202012Validator(schema).is_valid(value):
        with suppress(ValueError):
            value = json.loads(value.lower())
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _completed(value: Any, schema: Mapping[str, Any], place: str) -> Any:
    """A copy with text for keys, and with defaults for the keys that are left out or left empty."""
    if not isinstance(value, Mapping):
        return _typed(value, schema)
    if any(isinstance(key, bool) for key in value):
        raise InputError(f"In the config, put quotes around yes, no, on, off, true or false in `{place}`.")
    known = schema.get("properties", {})
    other = schema["additionalProperties"] if isinstance(schema.get("additionalProperties"), dict) else {}
    given = {str(key): item for key, item in value.items() if item is not None or key not in known}
    defaults = {key: deepcopy(rule["default"]) for key, rule in known.items() if "default" in rule}
    return {
        key: _completed(item, known.get(key, other), f"{place}.{key}".lstrip("."))
        for key, item in (defaults | given).items()
    }


def _explain(error: ValidationError) -> Iterator[str]:
    place = ".".join(map(str, error.absolute_path))
    where = f"under `{place}`" if place else "at the top level"
    if error.validator == "additionalProperties":
        known = list(error.schema["properties"])
        for key in error.instance.keys() - set(known):
            near = get_close_matches(key.lower(), known, n=1)
            hint = f"Did you mean `{near[0]}`?" if near else f"The keys there are {', '.join(known)}."
            yield f"unknown key `{key}` {where}. {hint}"
    elif "message" in error.schema:
        yield f"{where}: {error.schema['message'].format(error.instance)}"
    else:
        yield f"`{place}`: {error.message}"


def resolve_config(config: Mapping[str, Any], root: Path) -> dict[str, Any]:
    """The config with every default, or an error that lists all its problems. `root` holds `workflow/`."""
    schema = load_schema(root)
    complete = _completed(config, schema, "")
    problems = {line for error in Draft202012Validator(schema).iter_errors(complete) for line in _explain(error)}
    if problems:
        raise InputError(
            "\n- ".join(["The config has problems (config/README.md lists every key):", *sorted(problems)])
        )
    return complete
