"""Handles: their lifetime, and the locks that make them safe to share between threads.

A call holds the lock of each handle that it is given. So agents that share a policy act at once,
each under its own lock. Whatever changes a model's weights takes the locks of all its users.
"""

import contextlib
import ctypes
import itertools
import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from . import abi
from ._arrays import choice
from ._library import Struct, check, query, settings
from .errors import StateError

if TYPE_CHECKING:
    from typing_extensions import Self

_ages = itertools.count()
_living: "weakref.WeakSet[Handle]" = weakref.WeakSet()


class Handle:
    """Owns a C handle. Closing is optional: it only frees the memory before the collector would."""

    _kind: ClassVar[str]
    _is_constant: ClassVar[bool] = False
    _why_closed = ""

    def __new__(cls, *_: Any, **__: Any) -> "Self":
        self = super().__new__(cls)
        self._pointer = None
        self._lock = threading.RLock()
        self._age = next(_ages)
        self._owner = None
        self._users = weakref.WeakSet()
        _living.add(self)
        return self

    _pointer: Any
    _lock: threading.RLock
    _age: int
    _owner: "Handle | None"  # The model whose weights this handle reads, if not its own.
    _users: "weakref.WeakSet[Handle]"

    def _create(self, function: str, *arguments: Any, model: "Handle | None" = None) -> "Self":
        pointer = ctypes.POINTER(getattr(abi, f"foresim_{self._kind}"))()
        call(function, *arguments, ctypes.byref(pointer))
        with self._lock:
            self.close()
            self._destroy = weakref.finalize(self, query, f"{self._kind}_destroy", pointer)
            self._destroy.atexit = False  # A daemon thread may still be inside a call.
            self._pointer = pointer
        if model is not None:
            self._owner = model._owner or model
            with self._owner._lock:
                self._owner._users.add(self)
        return self

    def _open_pointer(self) -> Any:
        if self._pointer is None:
            raise StateError(f"the {self._kind} is closed{self._why_closed}")
        return self._pointer

    @contextlib.contextmanager
    def _changing_weights(self) -> Iterator[None]:
        owner = self._owner or self
        with owner._lock, locked(owner._users):
            for user in owner._users:
                user._before_new_weights()
            yield

    def _before_new_weights(self) -> None:
        """For a handle that keeps something which it made from its model's weights."""

    def close(self) -> None:
        """Free the C handle. Handles that were made from it keep working."""
        with self._lock:
            if self._pointer is not None:
                self._pointer = None
                self._destroy()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied; make another")


def _free_orphaned_locks() -> None:
    """A forked child lacks the other threads, so what they held would stay locked for ever."""
    for handle in list(_living):
        if handle._lock.acquire(blocking=False):
            handle._lock.release()
            continue
        handle._lock = threading.RLock()
        if handle._pointer is not None and not handle._is_constant:
            handle._destroy.detach()  # It may be half changed, and so unsafe even to free.
            handle._pointer = None
            handle._why_closed = ": another thread was using it when this process was forked"


os.register_at_fork(after_in_child=_free_orphaned_locks)


@contextlib.contextmanager
def locked(handles: Iterable[Handle]) -> Iterator[None]:
    """Always oldest first, so that no two threads can wait for each other."""
    with contextlib.ExitStack() as stack:
        for handle in sorted(handles, key=lambda handle: handle._age):
            stack.enter_context(handle._lock)
        yield


def ask(function: str, *arguments: Any) -> Any:
    """Call foresim_<function>, with handles for their pointers, and return whatever it does."""
    handles = [argument for argument in arguments if isinstance(argument, Handle)]
    with handles[0]._lock if len(handles) == 1 else locked(handles):
        plain = [a._open_pointer() if isinstance(a, Handle) else a for a in arguments]
        try:
            return query(function, *plain)
        except ctypes.ArgumentError as error:
            raise TypeError(f"foresim_{function}: {error}") from None


def call(function: str, *arguments: Any) -> int:
    """The same for a function that returns a status. An error is raised."""
    return check(ask(function, *arguments))


def read(function: str, struct: type[Struct], *arguments: Any) -> Struct:
    """Call a function that fills a struct."""
    value = struct()
    call(function, *arguments, value, ctypes.sizeof(value))
    return value


def expect(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} is a {type(value).__name__}, expected a {kind.__name__}")


class Context(Handle):
    _kind = "context"
    _is_constant = True


_current: list[Context] = []


def configure(threads: int | None = None, cpu: str = "best", products: str = "auto") -> str:
    """Set how everything made from now on computes, and return the instruction set in use.

    `threads` defaults to all usable cores, and never changes a result. `cpu` is best, plain, sse2,
    avx2, avx512 or neon. `products` is auto, own or blis.
    """
    config = settings(
        abi.foresim_context_config,
        threads=min(len(os.sched_getaffinity(0)), 1024) if threads is None else threads,
        cpu=choice("cpu", cpu, ["best", "plain", "sse2", "avx2", "avx512", "neon"]),
        products=choice("products", products, ["auto", "own", "blis"]),
    )
    created = Context()._create("context_create", config)
    _current[:] = [created]
    name: bytes = ask("context_cpu", created)
    return name.decode()


def context() -> Context:
    if not _current:
        configure()
    return _current[0]
