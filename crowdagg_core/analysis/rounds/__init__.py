"""How a project changes from round to round, and each annotator from label to label."""
