"""`guide`: a few pages for a player to take to the table."""
