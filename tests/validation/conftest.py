import shutil

import pytest
from support.command import EXAMPLE


@pytest.fixture
def example(cli):
    """A copy of the example, run once, with its labels imported."""
    shutil.copytree(EXAMPLE, cli.folder, dirs_exist_ok=True)
    (cli.folder / "judged.yaml").replace(cli.folder / "passbar.yaml")
    first = cli("eval", "--pass-rate", 50)
    cli("labels", "define", "answers")
    cli("queue", "create", "first", "--run", "latest", "--criterion", "answers", "-n", 70, "--seed", 1)
    assert cli("labels", "import", "labels.csv").code == 0
    return first
