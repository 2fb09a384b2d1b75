"""What reading and checking found, as it is gathered and as it is shown."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from fewgenes.errors import InputError


@dataclass
class Findings:
    notes: list[str] = field(default_factory=list)
    """What was read, and what was left out."""
    warnings: list[str] = field(default_factory=list)
    alerts: list[str] = field(default_factory=list)
    """The warnings that put the result itself in doubt."""
    problems: list[str] = field(default_factory=list)
    """What stops the run."""

    def alert(self, message: str) -> None:
        self.warnings.append(message)
        self.alerts.append(message)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record the block's InputError and carry on, so that a user sees all problems at once."""
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))


@dataclass(frozen=True)
class Check:
    """A cohort in figures, with the findings about it: the content of check.json."""

    findings: Findings
    samples: int = 0
    genes: int = 0
    missing: int = 0
    label: str = ""
    classes: dict[str, int] = field(default_factory=dict)
    test_samples: int = 0
    scale: str | None = None
    scale_evidence: str = ""
    batch_table: dict[str, dict[str, int]] | None = None

    def as_dict(self) -> dict[str, Any]:
        content = asdict(self)
        findings = content.pop("findings")
        return content | findings

    def as_text(self) -> str:
        """All but the problems, which `stop_on_problems` reports."""
        found, lines = self.findings, []
        if self.samples:
            lines.append(f"Samples  {self.samples}" + f" ({self.test_samples} test)" * bool(self.test_samples))
            lines += [f"Genes    {self.genes}", f"Missing  {self.missing}"]
        if self.classes:
            lines.append(f"Classes  {tally(self.classes, most=40)}")
        if self.scale:
            lines.append(f"Scale    {self.scale}: {self.scale_evidence}")
        sections = {
            "Batches": [f"{name}: {tally(row, most=20)}" for name, row in (self.batch_table or {}).items()],
            "Notes": found.notes,
            "Warnings": [warning for warning in found.warnings if warning not in found.alerts],
            "Alerts": found.alerts,
        }
        lines += [f"\n{title}{_bullets(items)}" for title, items in sections.items() if items]
        return "\n".join(lines).strip()

    def stop_on_problems(self) -> None:
        if problems := self.findings.problems:
            several = f"{len(problems)} problems{_bullets(problems)}"
            raise InputError(several if len(problems) > 1 else problems[0])


def _bullets(items: list[str]) -> str:
    return "".join("\n- " + item.replace("\n", "\n  ") for item in items)


def listing(names: Iterable[str], most: int = 8) -> str:
    """The first few of `names`, and the number of the rest."""
    items = [name if len(name) <= 100 else f"{name[:97]}..." for name in names]
    return ", ".join(items[:most]) + f" and {len(items) - most} more" * (len(items) > most)


def tally(counts: dict[str, int], most: int = 8) -> str:
    return listing((f"{name} ({count})" for name, count in counts.items()), most)


def repeats(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def as_yaml(name: str) -> str:
    """`name` as it must be typed in the config to stay the same text."""
    special = name.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
    plain = re.fullmatch(r"[A-Za-z]([\w ./-]*\w)?", name) and not special
    return name if plain else json.dumps(name, ensure_ascii=False)
