from fixtures import command, nothing_written_yet, repeatable_seeds, small_chunks  # noqa: F401


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `make test`, and run by `.ci/run`")
