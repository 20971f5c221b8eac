"""Users, their sessions, tokens, attempts to sign in, and the record of what was done."""

from typing import Any

from peewee import AutoField, DoubleField, Model, TextField


class Users(Model):
    name = TextField(primary_key=True)
    role = TextField()
    projects = TextField()
    created_at = DoubleField()
    used_at = DoubleField(null=True)
    password_hash = TextField()


class Sessions(Model):
    secret_hash = TextField(primary_key=True)
    user_name = TextField(index=True)
    expires_at = DoubleField()


class Tokens(Model):
    name = TextField(primary_key=True)
    role = TextField()
    projects = TextField()
    created_at = DoubleField()
    used_at = DoubleField(null=True)
    secret_hash = TextField(unique=True)


class Attempts(Model):
    name_hash = TextField(index=True)
    address = TextField(index=True)
    at = DoubleField()

    class Meta:
        table_name = "sign_in_attempts"
        primary_key = False


class Activity(Model):
    id = AutoField()
    at = DoubleField()
    who = TextField(index=True)
    action = TextField(index=True)
    what = TextField()
    address = TextField()


def up(migrator: Any, db: Any) -> None:
    tables = [Users, Sessions, Tokens, Attempts, Activity]
    with db.bind_ctx(tables):
        db.create_tables(tables)
