"""Experiments, and the DataFrames with intervals that their games become."""
