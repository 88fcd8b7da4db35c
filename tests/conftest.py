from fixtures import command, repeatable_seeds, small_chunks  # noqa: F401
