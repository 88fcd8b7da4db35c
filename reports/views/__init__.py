"""Each command's results in words and tables. A module has its command's name."""
