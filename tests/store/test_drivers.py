import subprocess
import sys


def test_the_python_api_loads_no_driver_and_the_programs_own_peewee_still_connects(postgres_store):
    code = f"""
import os, sys
os.environ.pop("PASSBAR_DATABASE_URL", None)
from passbar import evaluate
from passbar.metrics import Assertion
from passbar.test_case import LLMTestCase
assert evaluate([LLMTestCase(input="q", actual_output="a")], [Assertion("equals", "a")]).passed
assert "psycopg" not in sys.modules

from playhouse.postgres_ext import BinaryJSONField, Model, PostgresqlExtDatabase
own = PostgresqlExtDatabase({postgres_store!r})
class Note(Model):
    body = BinaryJSONField()
    class Meta:
        database = own
with own.atomic():
    Note.create_table()
    Note.create(body={{"a": 1}})
assert Note.get().body == {{"a": 1}} and own.is_connection_usable()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_no_command_loads_a_driver_to_start():
    code = """
import sys
from passbar.cli.main import COMMANDS, _LazyGroup
for name in COMMANDS:
    _LazyGroup().get_command(None, name)
    assert "psycopg" not in sys.modules, name
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
