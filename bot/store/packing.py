"""The byte formats of stored runs and nights: zlib over JSON or MessagePack, vectors little-endian."""

import sys
import zlib
from array import array
from datetime import date
from typing import TypeVar

from msgspec import json, msgpack

from bot.results.model import Result, Run
from bot.triage.night import Measure, Metrics, Night, Outcome, RunInfo

Number = TypeVar("Number", int, float)

_STATUSES = msgpack.Decoder(tuple[list[RunInfo], list[Outcome], bytes, dict[int, list[Result]]])
_METRICS = msgpack.Decoder(list[tuple[Measure, bytes]])
_FAST = 1


def text(record: object) -> str:
    return json.encode(record).decode()


def pack_run(run: Run) -> bytes:
    return zlib.compress(json.encode(run), _FAST)


def unpack_run(content: bytes) -> Run:
    return json.decode(zlib.decompress(content), type=Run)


def pack_night(night: Night) -> bytes:
    return zlib.compress(
        msgpack.encode((night.runs, night.outcomes, _little(night.codes).tobytes(), night.inferred)), _FAST
    )


def unpack_night(day: date, content: bytes) -> Night:
    runs, outcomes, codes, inferred = _STATUSES.decode(zlib.decompress(content))
    return Night(day, runs, outcomes, _little(array("I", codes)), inferred)


def pack_metrics(metrics: Metrics) -> bytes:
    columns = [(measure, _little(values).tobytes()) for measure, values in metrics.items()]
    plain = msgpack.encode(columns)
    packed = zlib.compress(plain, _FAST)
    # Noisy values hardly shrink, and each triage unpacks 120 nights of them.
    return packed if len(packed) < 0.7 * len(plain) else zlib.compress(plain, zlib.Z_NO_COMPRESSION)


def unpack_metrics(content: bytes) -> Metrics:
    columns = _METRICS.decode(zlib.decompress(content))
    return {measure: _little(array("f", values)) for measure, values in columns}


def _little(values: "array[Number]") -> "array[Number]":
    if sys.byteorder == "big":
        values = values[:]
        values.byteswap()
    return values
