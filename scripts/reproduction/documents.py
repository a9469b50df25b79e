"""YAML as people write it: every value stays the text that was typed, and errors name their line."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import yaml

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_NODES = 100_000


class InputError(Exception):
    """Something that the user can put right."""


def suggestion(name: str, known: Iterable[str]) -> str:
    names = list(known)
    nearest = difflib.get_close_matches(name, names, 1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"There are: {', '.join(names)}"


@dataclass(frozen=True)
class Node:
    node: yaml.Node

    @staticmethod
    def read(path: Path) -> Node:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"{path} is larger than 1 MiB")
            with path.open("rb") as file:
                root = yaml.compose(file, yaml.BaseLoader)
        except (OSError, yaml.YAMLError, RecursionError) as error:
            raise InputError(f"cannot read {path}: {error}") from None
        if root is None:
            raise InputError(f"{path} is empty")
        Node(root).check_size()
        return Node(root)

    def check_size(self) -> None:
        """Aliases let a small file stand for a vast or endless one."""
        level, total = [self.node], 0
        for _ in range(MAX_DEPTH):
            below: list[yaml.Node] = []
            for node in level:
                if isinstance(node, yaml.CollectionNode):
                    below += [item[1] if isinstance(item, tuple) else item for item in node.value]
                    if total + len(below) > MAX_NODES:
                        self.refuse(f"with its aliases it has more than {MAX_NODES} values")
            level, total = below, total + len(below)
        if level:
            self.refuse(f"it is nested more than {MAX_DEPTH} deep")

    @property
    def place(self) -> str:
        return f"{self.node.start_mark.name}:{self.node.start_mark.line + 1}"

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def refuse(self, why: str) -> NoReturn:
        raise InputError(f"{self.place}: {why}")

    def text(self) -> str:
        if self.is_list or self.is_mapping:
            self.refuse("expected a single value")
        return str(self.node.value)

    def count(self, most: int) -> int:
        text = self.text()
        if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
            self.refuse(f"expected a whole number from 1 to {most}, not '{text}'")
        return int(text)

    def number(self) -> float:
        try:
            return float(self.text())
        except ValueError:
            self.refuse(f"expected a number, not '{self.text()}'")

    def items(self) -> list[Node]:
        """A single value counts as a list of one."""
        return [Node(item) for item in self.node.value] if self.is_list else [self]

    def entries(self, known: Iterable[str] | None = None) -> dict[str, Node]:
        """An empty value counts as a mapping with no entries."""
        if not self.is_mapping and self.node.value != "":
            self.refuse("expected 'key: value' entries")
        entries: dict[str, Node] = {}
        for key, value in self.node.value:
            name = Node(key).text()
            if name in entries:
                Node(key).refuse(f"'{name}' is repeated")
            if known is not None and name not in known:
                Node(key).refuse(f"unknown key '{name}'. {suggestion(name, known)}")
            entries[name] = Node(value)
        return entries

    def settings(self, prefix: str = "") -> dict[str, str]:
        """Nested sections as dotted keys, with the values that `--set` takes."""
        flat: dict[str, str] = {}
        for key, value in self.entries().items():
            if value.is_mapping:
                flat |= value.settings(f"{prefix}{key}.")
            else:
                flat[prefix + key] = value.as_setting()
        return flat

    def as_setting(self) -> str:
        if self.is_list:
            return f"[{', '.join(item.as_setting() for item in self.items())}]"
        return self.text()
