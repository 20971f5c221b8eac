"""The copy of a suite's folder that workers get, and what is left out of it."""

import os
import re
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from msgspec import Struct

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.core.files import display_path, home, read_text
from passbar.core.plan import Plan
from passbar.core.redaction import Secrets
from passbar.engine.cluster.needs import CODE_SUFFIXES, Needs
from passbar.engine.run import runtime_for
from passbar.scripting.host import JAVASCRIPT_SUFFIXES

# Ray takes a package of up to 512 MiB.
MOST_BYTES = 500 * limits.MB
# Ray puts the archive's top on a worker's import path, where a suite's `random.py` would hide Python's own.
_INSIDE = "suite-files"
_NEVER = re.compile(r"\.(git|hg|svn|tox|nox|\w+_cache)|__pycache__|passbar\.(db.*|dump)")
_SECRET_ANYTHING = re.compile(r"(?i)\.env(rc|[._-].*)?|\.(ssh|aws|azure|gcloud|gnupg|kube|docker)|\.?secrets?")
_SECRET_DATA = re.compile(
    r"(?i).*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate(\.backup)?)|\.dev\.vars"
    r"|id_(rsa|dsa|ecdsa|ed25519).*|[._](netrc|npmrc|pypirc|pgpass|htpasswd)|kubeconfig|.*service.?account.*\.json"
    r"|(.*[._-])?(credentials?|secrets?|api.?keys?)([._-].*)?|(token|keys?)\.(json|txt)"
)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY")


class Shipment(Struct, frozen=True):
    # The suite's folder, from the top of the archive.
    folder: str
    variables: dict[str, str]
    file_count: int
    withheld: list[str]
    # Folders that are used where they are, since the workers are on this machine: places in the archive, and paths.
    links: dict[str, str]


class _Folder:
    """A suite's folder, sorted into what may be copied and what may not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.environments: list[Path] = []
        self.node_modules: list[Path] = []
        self.secret: list[Path] = []
        self._visited = {home().resolve()}
        lines = read_text(path / ".rayignore").splitlines() if (path / ".rayignore").is_file() else []
        self._ignored = [line.strip().strip("/") for line in lines]

    def files(self, top: Path, in_package: bool = False) -> Iterator[Path]:
        above = self._visited
        self._visited = above | {top.resolve()}
        for path in sorted(top.iterdir()):
            place = path.relative_to(self.path).as_posix()
            if _NEVER.fullmatch(path.name) or any(fnmatch(place, p) or fnmatch(path.name, p) for p in self._ignored):
                continue
            if not in_package and _has_secret_name(path):
                self.secret.append(path)
            elif path.is_file():
                yield path
            elif (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists():
                self.environments.append(path)
            elif path.name == "node_modules" and not in_package:
                self.node_modules.append(path)
            elif path.is_dir() and path.resolve() not in self._visited:
                yield from self.files(path, in_package)
        self._visited = above


def _has_secret_name(path: Path) -> bool:
    is_data = path.suffix not in CODE_SUFFIXES and path.is_file()
    names = {path.name, path.resolve().name}
    return any(_SECRET_ANYTHING.fullmatch(name) or (is_data and _SECRET_DATA.fullmatch(name)) for name in names)


def _holds_secret(file: Path, secrets: Secrets) -> bool:
    content = file.read_bytes()
    # A backup of the store, known by one of its tables, since the suite may have a database of its own.
    if content.startswith(b"SQLite format 3\0") and b"subject_sources" in content:
        return True
    return bool(_PRIVATE_KEY.search(content)) or secrets.occur_in(content.decode(errors="replace"))


def _env_files(plan: Plan) -> set[Path]:
    """Those named on the command line or in the suite, resolved, since one file has many spellings."""
    files = list(map(Path, plan.source.get("selection", {}).get("env_files", ())))
    defaults = plan.source.get("config", {}).get("commandLineOptions")
    if isinstance(defaults, dict) and (named := defaults.get("envPath")):
        names = named if isinstance(named, list) else [named]
        files += [Path(suite).parent / str(name) for suite in plan.source.get("paths", ()) for name in names]
    return {file.resolve() for file in files}


def _require_small(files: list[Path], folder: Path) -> None:
    sizes = {file: file.stat().st_size for file in files}
    if sum(sizes.values()) > MOST_BYTES:
        raise PassbarError(
            f"{folder} holds more than the {MOST_BYTES // limits.MB} MB that Ray can send. Its largest file is "
            f"{display_path(max(sizes, key=sizes.__getitem__))}. List what workers do not need in a .rayignore there."
        )


def pack(plan: Plan, archive: Path, same_machine: bool = False) -> Shipment:
    folder = _Folder(Path(os.path.normpath(Path(plan.folder).absolute())))
    files = list(folder.files(folder.path))
    _require_small(files, folder.path)
    needs, secrets = Needs(plan, files), runtime_for(plan).secrets
    env_files = _env_files(plan)
    # Code that the suite runs must travel whatever it holds, and some of it may be outside the folder.
    code = {file for file in needs.files if file.suffix in CODE_SUFFIXES}
    code = {file for file in code if not any(map(file.is_relative_to, folder.environments))}
    withheld = {file for file in set(files) - code if file.resolve() in env_files or _holds_secret(file, secrets)}
    files = sorted({*files, *code} - withheld)
    if not same_machine and any(file.suffix in JAVASCRIPT_SUFFIXES for file in code):
        files += [file for top in folder.node_modules for file in folder.files(top, in_package=True)]
        _require_small(files, folder.path)
    root = Path(os.path.commonpath([folder.path, *(file.parent for file in code)]))

    def place(path: Path) -> str:
        return Path(_INSIDE, path.relative_to(root)).as_posix()

    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:
        packed.mkdir(place(folder.path), 0o755)
        for file in dict.fromkeys(files):
            packed.write(file, place(file))
    variables, links = needs.variables(), {}
    if same_machine:
        links = {place(path): str(path) for path in folder.environments + folder.node_modules}
        variables |= {name: value for name, value in plan.env.items() if name == "PROMPTFOO_PYTHON"}
    names = sorted(os.path.relpath(path, folder.path) for path in (*folder.secret, *withheld))
    return Shipment(place(folder.path), variables, len(set(files)), names, links)
