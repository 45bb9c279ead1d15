"""The frames that pass between this package and the engine. front/pipe/doc.go defines them."""

import io
import json
import struct
from collections.abc import Mapping
from typing import Any, NamedTuple

import pyarrow as pa

QUERY = b"Q"
FETCH = b"F"
CANCEL = b"C"
TABLE = b"T"
BYTES = b"B"
UNREGISTER = b"U"

ROWS = b"R"
DONE = b"D"
ERROR = b"E"
NOTICE = b"N"
PROGRESS = b"P"
WHOLE = b"W"
RETRACT = b"X"

LAST_KINDS = (DONE, ERROR)

_PREFIX = struct.Struct("<cIII")
_JSON = json.JSONEncoder(ensure_ascii=False)


class Frame(NamedTuple):
    kind: bytes
    call: int
    head: Mapping[str, Any]
    body: pa.Buffer | None = None


def encode(frame: Frame) -> list[memoryview]:
    """Returns the pieces to write, in order. The body is not copied."""
    head = _JSON.encode(frame.head).encode() if frame.head else b""
    body = memoryview(b"" if frame.body is None else frame.body)
    prefix = _PREFIX.pack(frame.kind, frame.call, len(head), len(body))
    return [memoryview(prefix + head), body]


def write(pipe: io.FileIO, pieces: list[memoryview]) -> None:
    for piece in pieces:
        while piece:
            piece = piece[pipe.write(piece) :]


def read(pipe: io.FileIO) -> Frame:
    """Returns the next frame, or raises EOFError."""
    prefix = bytearray(_PREFIX.size)
    _fill(pipe, memoryview(prefix))
    kind, call, head_size, body_size = _PREFIX.unpack(prefix)

    head = bytearray(head_size)
    _fill(pipe, memoryview(head))

    body = None
    if body_size:
        # Arrow's allocator aligns the buffer, so the columns are used where they lie.
        body = pa.allocate_buffer(body_size)
        _fill(pipe, memoryview(body))
    return Frame(kind, call, json.loads(head.decode()) if head else {}, body)


def _fill(pipe: io.FileIO, space: memoryview) -> None:
    while space:
        count = pipe.readinto(space)
        if not count:
            raise EOFError
        space = space[count:]
