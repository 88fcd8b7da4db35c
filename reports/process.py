"""How the command's process starts and ends: quickly, and without a traceback."""

import atexit
import errno
import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tajsim.simcore.errors import TajsimError
from tajsim.simcore.guard import guarding
from tajsim.simcore.runs.interruption import advise

INTERRUPTED = 130
_GRACE = 1.0  # seconds for a command to stop by itself
_QUIET_TRACKER = "ignore:resource_tracker:UserWarning"


@contextmanager
def as_command() -> Iterator[None]:
    """Run a command in the main thread of a process that ends with it."""
    # Importing makes a million objects and no garbage. Looking for some, then and at exit, would
    # take a fifth of a short run's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    is_closed = sys.stdout is None
    _stand_in_for_closed_streams()
    with _prompt_ctrl_c(), guarding():
        try:
            yield
            sys.stdout.flush()
        except OSError as error:
            _drop_unwritable_output()
            # Windows calls a write to a closed pipe an invalid argument.
            on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
            if error.errno == errno.EPIPE or on_windows:
                sys.exit(1)
            if error.errno == errno.EBADF and is_closed:
                raise TajsimError("cannot print the result: standard output is closed") from error
            place = f"{error.filename}: " if error.filename else ""
            raise TajsimError(f"{place}{error.strerror or error}") from error


def _stand_in_for_closed_streams() -> None:
    """Otherwise the next file to be opened takes the stream's number, and gets what is printed.

    Printing a result still fails, since it would be lost.
    """
    streams = {"stdin": os.O_RDONLY, "stdout": os.O_RDONLY, "stderr": os.O_WRONLY}
    for name, access in streams.items():
        if getattr(sys, name) is None:
            mode = "r" if name == "stdin" else "w"
            null = os.open(os.devnull, access)
            setattr(sys, name, os.fdopen(null, mode, encoding="utf-8", errors="replace"))


def _drop_unwritable_output() -> None:
    """Python would otherwise try again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _prompt_ctrl_c() -> Iterator[None]:
    """End the process soon after Ctrl-C, whatever it is doing.

    Python sees no signal inside the compiler or a strategy's endless loop, and a callback can
    swallow the KeyboardInterrupt. Ending abruptly is safe, because a run survives any kill.
    """
    # Where Python does not fork, its tracker removes a thread pool's semaphores after such an end.
    # It need not say so. It is started with these options.
    if _QUIET_TRACKER not in sys.warnoptions:
        sys.warnoptions.append(_QUIET_TRACKER)
    heard, wake = socket.socketpair()
    wake.setblocking(False)
    unwound = threading.Event()

    def watch() -> None:
        while numbers := heard.recv(64):
            # A debugger has a handler of its own, and its own use for Ctrl-C.
            ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
            if signal.SIGINT in numbers and ours:
                unwound.wait(_GRACE)
                try:
                    advise()
                finally:
                    os._exit(INTERRUPTED)

    def report(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is not KeyboardInterrupt:
            usual_report(lost)

    watchdog = threading.Thread(target=watch, name="tajsim-ctrl-c", daemon=True)
    watchdog.start()
    usual_report, sys.unraisablehook = sys.unraisablehook, report
    usual_wake = signal.set_wakeup_fd(wake.fileno())
    try:
        yield
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        unwound.set()
        signal.set_wakeup_fd(usual_wake)
        wake.close()
        watchdog.join()
        heard.close()
        sys.unraisablehook = usual_report
