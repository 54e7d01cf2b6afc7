"""The `crowdagg` command."""

import io
import sys
from collections.abc import Sequence

import typer

from crowdagg_core.cli.commands import app
from crowdagg_core.support.errors import CrowdaggError


def main(arguments: Sequence[str] | None = None) -> None:
    """Bad input ends with its cause on one line, and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a console that lacks κ must not end the command
    try:
        status = app(arguments, prog_name="crowdagg", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status or 0)
    except (typer.Abort, KeyboardInterrupt):
        sys.exit(130)
    except CrowdaggError as error:
        cause = str(error)
    except MemoryError:
        cause = "There is not enough memory for this data."
    except OSError as error:
        cause = f"{error.filename or 'The output could not be written'}: {error.strerror or error}."
        sys.stdout = io.StringIO()  # or Python tries to write the rest again as it ends
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer exports no base class of its usage errors
            raise
        cause = error.format_message()
    print("crowdagg:", " ".join(cause.split()), file=sys.stderr)
    sys.exit(2)
