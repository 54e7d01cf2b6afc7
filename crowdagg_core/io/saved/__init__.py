"""Projects that are saved as they change, each with its whole history."""
