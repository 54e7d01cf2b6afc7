"""Models as judges. A model is held against the people only."""
