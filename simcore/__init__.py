"""The edition, the compiled rules, the strategy interface, batches and stored runs."""

if __name__ != "tajsim.simcore":
    # numba's cache records module names, so a second name would poison it.
    raise ImportError(f"import this package as tajsim.simcore, not as {__name__}")
