"""Built-in strategies, and the loading of scripts and plug-ins."""
