from fixtures import command, small_chunks  # noqa: F401
