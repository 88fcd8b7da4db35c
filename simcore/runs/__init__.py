"""Arms, the runner that plays them, and the folder that stores them."""
