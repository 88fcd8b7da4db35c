"""Terminal tables, figures, the PDF and the replay page."""
