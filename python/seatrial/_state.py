"""What a user's object holds besides its parameters: copying it, comparing it, and noticing that it has changed."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import inspect
import pickle
import sys
import zlib
from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from random import Random
from typing import Any, TypeVar

from _seatrial import InputError

T = TypeVar("T")

# A checksum goes no deeper into an object than this, which also ends a cycle.
MAX_DEPTH = 5
# Of a tensor it takes about this many numbers. Training changes nearly all of them.
TENSOR_SAMPLE = 10_000


def fresh_copy(bot: T, seed: int) -> T:
    """A deep copy whose own generators are seeded anew. Otherwise every game would draw the same numbers."""
    copies: dict[int, Any] = {}
    try:
        copy = deepcopy(bot, copies)
    except Exception as cause:
        raise InputError(
            f"{type(bot).__name__} cannot be copied ({cause}), and every solo game and match starts from a copy; "
            "keep a model or a file in a class attribute or a global, which are shared"
        ) from cause

    for number, generator in enumerate(filter(_is_generator, copies.values()), start=1):
        _seed(generator, (number << 32) + seed)
    return copy


def _is_generator(value: object) -> bool:
    # A library that has not been imported has no objects.
    numpy, torch = sys.modules.get("numpy.random"), sys.modules.get("torch")
    return (
        isinstance(value, Random)
        or (numpy is not None and isinstance(value, numpy.Generator | numpy.RandomState))
        or (torch is not None and isinstance(value, torch.Generator))
    )


def _seed(generator: Any, seed: int) -> None:
    if isinstance(generator, Random):
        generator.seed(seed)
    elif hasattr(generator, "bit_generator"):
        generator.bit_generator.state = type(generator.bit_generator)(seed).state
    else:
        # These take only 32 bits.
        reseed = generator.manual_seed if hasattr(generator, "manual_seed") else generator.seed
        reseed(Random(seed).getrandbits(32))


def attributes(value: object) -> dict[str, object]:
    # A dataclass with slots has no `__dict__`.
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    return {field.name: getattr(value, field.name, None) for field in fields} | getattr(value, "__dict__", {})


class Comparer:
    """Compares values by their pickles, since arrays and models have no `==` that gives one answer."""

    def __init__(self) -> None:
        # By `id`, a value and its digest. Holding the value keeps its `id` from being used again.
        self._known: dict[int, tuple[object, object]] = {}

    def are_alike(self, one: object, other: object) -> bool:
        return one is other or self._digest(one) == self._digest(other)

    def differences(self, one: object, other: object) -> list[str]:
        """The names of the attributes in which two objects are not known to be alike."""
        ours, theirs = attributes(one), attributes(other)
        return [name for name in ours | theirs if not self.are_alike(ours.get(name), theirs.get(name))]

    def _digest(self, value: object) -> object:
        if id(value) not in self._known:
            # What cannot be pickled is like nothing else. A generator's state does not matter, since it is seeded anew.
            digest: object = id(value)
            with contextlib.suppress(Exception):
                digest = type(value) if _is_generator(value) else hashlib.sha256(pickle.dumps(value)).digest()
            self._known[id(value)] = (value, digest)
        return self._known[id(value)][1]


def check_can_vary(bot: Any) -> None:
    """Raises an error if `dataclasses.replace` would lose something of `bot`, such as its training."""
    if lost := Comparer().differences(bot, dataclasses.replace(bot)):
        raise InputError(
            f"a new {type(bot).__name__} with the same fields has another `{lost[0]}`, so this one cannot be varied; "
            "pass the class, or give all that it needs in its fields"
        )


def revision(bot: object, parameters: Collection[str]) -> int:
    """A checksum of its code and its data, so that a resume never mixes the games of two versions."""
    parts = [value for name, value in attributes(bot).items() if name not in parameters]
    for cls in type(bot).__mro__[:-1]:
        if not cls.__module__.startswith(("seatrial.", "abc")):
            own = (name for name in vars(cls) if not name.startswith(("__", "_abc")) or name.endswith("init__"))
            parts += [vars(cls)[name] for name in own if name not in parameters]

    checksum = 0
    for piece in _pieces(parts, MAX_DEPTH):
        checksum = zlib.crc32(piece, checksum)
    return checksum


def _pieces(value: Any, depth: int) -> Iterator[bytes]:
    """Bytes that are the same for the same value in any process, which a pickle's are not."""
    parts: Collection[object] = ()
    if value is None or isinstance(value, int | float | str | bytes):
        yield repr(value).encode()
    elif inspect.isroutine(value) or inspect.isclass(value):
        # Generated methods have no source. Nor has code that was piped in, which only its check then watches.
        with contextlib.suppress(OSError, TypeError):
            yield inspect.getsource(value).encode()
    elif isinstance(value, set | frozenset):
        yield from sorted(b"".join(_pieces(item, depth)) for item in value)
    elif isinstance(value, Mapping):
        parts = [part for item in value.items() for part in item]
    elif isinstance(value, list | tuple):
        parts = value
    elif inspect.ismodule(value) or _is_generator(value):
        pass
    elif hasattr(value, "state_dict"):
        parts = list(value.state_dict().values())
    elif hasattr(value, "tobytes") and not getattr(getattr(value, "dtype", None), "hasobject", False):
        yield value.tobytes()
    elif hasattr(value, "numel"):
        yield repr(value.reshape(-1)[:: 1 + value.numel() // TENSOR_SAMPLE].tolist()).encode()
    else:
        parts = list(attributes(value).values())

    for part in parts if depth > 0 else ():
        yield from _pieces(part, depth - 1)
