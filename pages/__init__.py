"""The dashboard: a file per page, and the shell that they share."""
