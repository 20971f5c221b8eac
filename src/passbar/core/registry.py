"""Named entries that built-ins and outside packages add in the same way."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class Registry(Generic[Entry]):
    """Importing a module registers its entries. Entry points are slow to scan, so only a miss looks at them."""

    def __init__(self, package: str, most_used: Sequence[str]) -> None:
        """Entries come from the package's modules, the `most_used` first, then the entry-point group of its name."""
        self._package = package
        self._unloaded = list(most_used)
        self._listed = False
        self._scanned = False
        self._entries: dict[str, Entry] = {}

    def add(self, name: str, entry: Entry) -> None:
        self._entries[name] = entry

    def get(self, name: str) -> Entry | None:
        while name not in self._entries and self._load_more():
            pass
        return self._entries.get(name)

    def items(self) -> list[tuple[str, Entry]]:
        while self._load_more():
            pass
        return sorted(self._entries.items(), key=lambda item: item[0])

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.items())

    def _load_more(self) -> bool:
        if self._unloaded:
            module = self._unloaded[0]
            import_module(f"{self._package}.{module}")
            # Taken off only now, so that another thread waits for the import instead of missing its entries.
            self._unloaded = [other for other in self._unloaded if other != module]
            return True
        if not self._listed:
            from pkgutil import iter_modules

            self._unloaded = [module.name for module in iter_modules(import_module(self._package).__path__)]
            self._listed = True
            return True
        if self._scanned:
            return False
        from importlib.metadata import entry_points

        for entry_point in entry_points(group=self._package):
            entry_point.load()
        self._scanned = True
        return True
