"""The compiled rules. Private: strategies outside the package use the named accessors."""
