"""The language of conditions and sums, which scripts and house rules share."""
