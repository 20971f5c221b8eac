"""The command. Each subcommand parses its arguments, calls the layers below and prints."""
