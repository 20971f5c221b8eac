"""The one store. `database` opens it, and each other module holds the tables and queries of one subject."""

from passbar.store.drivers import import_peewee

import_peewee()
