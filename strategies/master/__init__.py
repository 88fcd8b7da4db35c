"""`master`: networks that rate moves and positions, and playouts where the ratings are close."""
