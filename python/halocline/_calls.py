"""Calling the library: its errors, its text and its handles."""

import ctypes
import json
import logging
import operator
import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref, c_char_p, c_void_p
from typing import Any, NoReturn

import numpy as np

from . import _native

Name = str | os.PathLike[str]
Settings = Mapping[str, object]

_BAD_INPUT = 2
_free = ctypes.CDLL(None).free


class Error(RuntimeError):
    """A call failed. The text is the library's."""


class InputError(Error, ValueError):
    """An argument or a file is at fault."""


def fail(status: int, message: _native.Message) -> NoReturn:
    raise (InputError if status == _BAD_INPUT else Error)(decode(message.text))


def call(function: Callable[..., int], *arguments: object) -> None:
    message = _native.Message()
    if status := function(*arguments, byref(message)):
        fail(status, message)


def call_for_text(function: Callable[..., int], *arguments: object) -> str:
    text = c_char_p()
    call(function, *arguments, byref(text))
    try:
        return decode(text.value or b"")
    finally:
        _free(text)


class Handle:
    """What a call makes. It is freed with its last reference, and keeps `needs` alive until then."""

    def __init__(self, make: Callable[..., int], free: Callable[..., None], *arguments: object, needs: object = None):
        self._as_parameter_ = c_void_p()
        call(make, *arguments, byref(self._as_parameter_))
        weakref.finalize(self, lambda pointer, _: free(pointer), self._as_parameter_, needs).atexit = False


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def encode(name: Name | None) -> bytes | None:
    if name is None:
        return None
    if b"\0" in (text := os.fsencode(name)):
        raise InputError(f"{name!r} holds a null character; leave it out")
    return text


def strings(items: Iterable[Name]) -> _native.Strings:
    encoded = [encode(item) for item in items]
    return _native.Strings((c_char_p * len(encoded))(*encoded), len(encoded))


def assignments(settings: Settings | None) -> list[str]:
    """As --set takes them. JSON is also YAML."""

    def plain(value: Any) -> object:
        return os.fspath(value) if isinstance(value, os.PathLike) else np.asarray(value, float).tolist()

    def written(value: Any) -> str:
        is_text = isinstance(value, str | os.PathLike)
        return os.fsdecode(value) if is_text else json.dumps(value, default=plain, ensure_ascii=False)

    return [f"{key}={written(value)}" for key, value in (settings or {}).items()]


def count_of(name: str, value: int | None) -> int:
    """A count as a C int, where zero stands for the default. The library knows each one's limit."""
    if value is not None and not 0 < operator.index(value) < 2**31:
        raise InputError(f"{name} is {value}; give a whole number from 1")
    return int(value or 0)


@_native.NoteCallback  # type: ignore[untyped-decorator]
def log_note(text: bytes, _: object) -> None:
    logging.getLogger("halocline").warning("%s", decode(text))
