"""The first page of a study, in words for a reader who has never seen the tool."""
