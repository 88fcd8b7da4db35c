from fixtures import command  # noqa: F401
