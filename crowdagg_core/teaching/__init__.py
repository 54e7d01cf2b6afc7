"""What the lessons and the simulator compute."""
