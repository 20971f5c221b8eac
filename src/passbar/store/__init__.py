"""The one store. `database` opens it, and each other module holds the tables and queries of one subject."""
