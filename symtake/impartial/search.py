"""Depth-first search over positions, with no recursion."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from gc import get_referents
from itertools import count
from sys import getsizeof
from typing import Any, TypeVar

from symtake.errors import InputError, brief
from symtake.limits import exceeded, limit, track

T = TypeVar("T")
Position = Any
Moves = Callable[[Position], Iterable[Position]]

_BYTES_EACH = 200  # a bulky position or value counts as several
_ADVICE = "a rule must bring every line of play to an end"


def _bytes(position: Position) -> int:
    """Roughly the memory that a position takes: itself, and the largest thing that it holds."""
    held = [part for part in get_referents(position) if not isinstance(part, type)]
    return getsizeof(position) + max(map(getsizeof, held), default=0)


def weight(position: Position) -> int:
    """How many ordinary positions this one counts as."""
    return 1 + _bytes(position) // _BYTES_EACH


def fold(
    start: Position, moves: Moves, combine: Callable[[list[T]], T], known: dict[Hashable, T]
) -> T:
    """The value of a position, where each value is `combine` of the values of its options.

    Every position below the start gets its value in `known`.
    """
    if start in known:
        return known[start]
    path = {start: list(moves(start))}  # the line being followed, with each position's options
    line, cursors = [start], [0]
    room = limit("positions") * _BYTES_EACH
    for _ in track(count(), "the search", advice=_ADVICE):
        options, cursor = path[line[-1]], cursors[-1]
        while cursor < len(options) and options[cursor] in known:
            cursor += 1
        if cursor == len(options):
            position = line.pop()
            known[position] = value = combine([known[option] for option in path.pop(position)])
            cursors.pop()
            room -= max(0, getsizeof(value) - _BYTES_EACH)
            if not line:
                break
        elif (option := options[cursor]) in path:
            cycle = [brief(position, 30) for position in [*line[line.index(option) :], option]]
            shown = cycle if len(cycle) <= 12 else [*cycle[:6], "...", *cycle[-3:]]
            raise InputError(f"the rule has a cycle, so play may never end: {' -> '.join(shown)}")
        else:
            if (size := _bytes(option)) > limit("digits"):  # one more move could take hours
                raise exceeded("digits", f"the search met a position of {size:,} bytes", _ADVICE)
            cursors[-1] = cursor + 1
            path[option] = list(moves(option))
            line.append(option)
            cursors.append(0)
            room -= max(_BYTES_EACH, size + len(path[option]) * size // 20)
        if room < 0:
            reached = f"{len(known) + len(line):,} positions, {len(line):,} moves deep"
            raise exceeded("positions", f"the search stopped at {reached}", _ADVICE)
    return known[start]


def loses(start: Position, moves: Moves, stuck_loses: bool, known: dict[Hashable, bool]) -> bool:
    """Whether the player to move loses, in a game with no cycle. It stops at a winning move."""
    if start in known:
        return known[start]
    stack: list[tuple[Position, Iterator[Position]]] = [(start, iter(moves(start)))]
    lookup, most = known.get, len(known) + limit("positions") / weight(start)
    verdict = None  # on the option that was last looked at; None if there has been none
    for _ in track(count(), "the search"):
        position, options = stack[-1]
        if not verdict:
            for option in options:
                if (verdict := lookup(option)) is not False:
                    break
            else:
                known[position] = verdict = stuck_loses or verdict is not None
                stack.pop()
                if not stack:
                    break
                continue
        if verdict:
            known[position] = verdict = False
            stack.pop()
            if not stack:
                break
        else:
            stack.append((option, iter(moves(option))))
            if len(known) + len(stack) > most:
                raise exceeded("positions", f"the search stopped at {len(known):,} positions")
    return known[start]
