"""model.json of format 2, as format 3. It has no profile, so only its own genes and levels can vouch for a sample."""

from typing import Any


def migrate(old: dict[str, Any]) -> dict[str, Any]:
    old["steps"][0] |= {"is_for_one_lab": bool(old.get("bridges"))}
    return old | {"lacked": [[False] * len(old["genes"])] * len(old["classes"])}
