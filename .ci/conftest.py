from fixtures import command, nothing_written_yet, repeatable_seeds  # noqa: F401
