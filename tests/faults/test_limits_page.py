"""In docs/limits.md, a comment after a figure names the constant that it states."""

import re
from importlib import import_module

from support.command import ROOT

from passbar.core import limits

STATED = re.findall(r"(\d[\d,]*) (MB)?[^\d|<]*<!-- ([\w.]+)\.(\w+) -->", (ROOT / "docs/limits.md").read_text("utf-8"))


def test_each_figure_is_its_constant():
    shown = {(module, name, int(n.replace(",", "")) * (limits.MB if mb else 1)) for n, mb, module, name in STATED}
    assert shown == {(module, name, getattr(import_module(f"passbar.{module}"), name)) for module, name, _ in shown}


def test_every_general_limit_is_on_the_page():
    stated = {name for *_, module, name in STATED if module == "core.limits"}
    assert stated == {name for name in vars(limits) if name.isupper()} - {"MB"}
