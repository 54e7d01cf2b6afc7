"""Sets: answers that hold any number of labels. Each label is a yes/no question of its own."""
