"""The command line: one file a command, each a thin layer over the Python interface."""

import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from sumlens._support.terminal import tell
from sumlens.errors import GateError, InputError, SumlensError
from sumlens.version import __version__

_COMMANDS = {
    "demo": "Run the whole job on the embedded sample.",
    "summarize": "Summarize texts or a corpus.",
    "check": "Check one summary against its source, sentence by sentence.",
    "compare": "Run summarizers, score them, and test the differences.",
    "report": "Render saved runs again.",
    "reproduce": "Run the whole study of Kumar and Gangadharaiah (2022).",
    "train": "Train BertSumExt, MatchSum or T5 on your data.",
    "convert": "Convert an author's checkpoint to our format.",
    "study": "Prepare and analyze a human study.",
    "list": "List the systems, metrics, presets, data sets and languages.",
    "cache": "See or clear the cache of model outputs.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _app()(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (CycloptsError, InputError) as error:
        tell("error", str(error))
        return 2
    except GateError:
        return 3
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (SumlensError, OSError, MemoryError) as error:
        tell("error", str(error) or "Out of memory.")
        return 1
    except KeyboardInterrupt:
        tell("stopped", "What models had finished is cached; the same command goes on from there.")
        return 130
    return 0


def _app() -> App:
    app = App(
        name="sumlens",
        help="How good is each summarizer, how much does it copy, and is the difference real?",
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for order, (name, about) in enumerate(_COMMANDS.items()):
        function = "listing" if name == "list" else name
        app.command(f"{__name__}.{function}:{function}", name=name, help=about, sort_key=order)
    return app
