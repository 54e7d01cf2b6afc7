"""The `crowdagg` command."""

import sys
from collections.abc import Sequence

from crowdagg_core.cli.commands import app
from crowdagg_core.errors import CrowdaggError


def main(arguments: Sequence[str] | None = None) -> None:
    """Bad input ends with its cause on one line, and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a console that lacks κ must not end the command
    try:
        app(arguments, prog_name="crowdagg")
    except (CrowdaggError, MemoryError) as error:
        cause = (
            " ".join(str(error).split())
            if isinstance(error, CrowdaggError)
            else "There is not enough memory for this data."
        )
        print(f"crowdagg: {cause}", file=sys.stderr)
        sys.exit(2)
