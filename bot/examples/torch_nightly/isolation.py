"""Call a function in a process of its own, so that one model's crash or hang spares the others."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from bot.errors import UserError

_Value = TypeVar("_Value")
_CONTEXT = multiprocessing.get_context("forkserver")


class Died(Exception):
    pass


def prepare() -> None:
    # A cached graph would skip the compiler that is being tested. Compiled C++ stays cached by its text.
    os.environ.update(TORCHINDUCTOR_FX_GRAPH_CACHE="0", TORCHINDUCTOR_AUTOGRAD_CACHE="0")
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    _CONTEXT.set_forkserver_preload(["torch", "torch._inductor.compile_fx"])  # imported once for all


def isolated(timeout: float, function: Callable[..., _Value], *arguments: Any) -> _Value:
    """Raises TimeoutError, Died, or the function's own UserError."""
    receiver, sender = _CONTEXT.Pipe(duplex=False)
    child = _CONTEXT.Process(target=_call, args=(sender, function, arguments))
    child.start()
    sender.close()
    try:
        if not receiver.poll(timeout):
            raise TimeoutError(f"no result after {timeout:g} s")
        value = receiver.recv()
    except EOFError:
        child.join()
        status = child.exitcode or 0
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise Died(f"the process died: {cause}") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if isinstance(value, UserError):
        raise value
    return cast(_Value, value)


def _call(sender: Connection, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    try:
        sender.send(function(*arguments))
    except UserError as error:
        sender.send(error)
