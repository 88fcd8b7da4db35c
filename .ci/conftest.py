from fixtures import command, repeatable_seeds  # noqa: F401
