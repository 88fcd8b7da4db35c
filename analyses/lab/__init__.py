"""The balance lab: what is unfair, why, and the smallest change that fixes it."""
