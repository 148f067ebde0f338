"""The graph of a game's positions, and the tree of its lines of play."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import networkx as nx

from symtake.impartial.minimax import label
from symtake.impartial.search import Position, fold
from symtake.limits import DEFAULTS, exceeded, limit, require, track

if TYPE_CHECKING:
    from symtake.impartial.game import Impartial

_COUNTED = 10**29  # a tree that is only being refused need not be counted further
_ADVICE = "use graph, which has each position once, or a depth"


def position_graph(game: Impartial, start: Position) -> nx.DiGraph[Any]:
    options: dict[Position, list[Position]] = {}
    edges = 0

    def expand(position: Position) -> list[Position]:
        nonlocal edges
        options[position] = game._options(position)
        edges += len(options[position])
        if len(options) > limit("tree_nodes") or edges > 4 * limit("tree_nodes"):
            size = f"at least {len(options):,} positions and {edges:,} moves"
            raise exceeded("tree_nodes", f"the graph has {size}", "outcome needs no graph")
        return options[position]

    lost: dict[Any, bool] = {}
    fold(start, expand, lambda after: not any(after) if after else not game.misere, lost)
    graph: nx.DiGraph[Any] = nx.DiGraph(game=repr(game), ending=game.ending)
    graph.add_nodes_from(
        (position, {"outcome": "P" if lost[position] else "N", "label": game.label(position)})
        for position in options
    )
    graph.add_edges_from(
        (position, option, {"optimal": lost[position] or lost[option]})
        for position in track(options, "building the graph", len(options))
        for option in options[position]
    )
    return graph


@dataclass
class Unfolding:
    """A tree that is not yet built. A state is a position and the moves left before the cut."""

    game: Impartial
    start: Position
    depth: int | None
    skip_suicidal: bool
    _kept: dict[Position, list[Position]] = field(default_factory=dict)

    def _is_over(self, position: Position) -> bool:
        return next(iter(self.game.moves(position)), None) is None

    def _is_suicidal(self, move: Position) -> bool:
        if self.game.misere:
            return self._is_over(move)
        return any(map(self._is_over, self.game._winning(move)))

    def _children(self, state: tuple[Position, int | None]) -> list[tuple[Position, int | None]]:
        position, left = state
        if left == 0:
            return []
        if position not in self._kept:
            options = self.game._options(position)
            self._kept[position] = [
                move for move in options if not (self.skip_suicidal and self._is_suicidal(move))
            ]
        return [(move, left and left - 1) for move in self._kept[position]]

    def size(self, *, to_build: bool = False) -> int:
        """The number of nodes. For a tree that is to be built, counting stops once it is futile."""
        met, enough = 1, max(limit("tree_nodes"), DEFAULTS["tree_nodes"])

        def children(state: Any) -> list[Any]:
            nonlocal met
            if self.depth is None:  # positions alone, so that a cycle is named by them
                found = [position for position, _ in self._children((state, None))]
            else:
                found = self._children(state)
            met += len(found)
            if to_build and met > enough:
                raise exceeded("tree_nodes", f"this tree has at least {met:,} nodes", _ADVICE)
            return found

        def total(sizes: list[int]) -> int:
            return min(1 + sum(sizes), _COUNTED) if to_build else 1 + sum(sizes)

        root = self.start if self.depth is None else (self.start, self.depth)
        return fold(root, children, total, {})

    def tree(self) -> nx.DiGraph[int]:
        size = self.size(to_build=True)
        job = "this tree" if size < _COUNTED else "just a part of this tree"
        require("tree_nodes", size, job, _ADVICE)
        tree: nx.DiGraph[int] = nx.DiGraph(game=repr(self.game), ending=self.game.ending)
        waiting: deque[tuple[int | None, tuple[Position, int | None], int]]
        waiting = deque([(None, (self.start, self.depth), 0)])
        for node in track(range(size), "building the tree", size):
            parent, state, depth = waiting.popleft()
            tree.add_node(node, position=state[0], label=self.game.label(state[0]))
            if parent is not None:
                tree.add_edge(parent, node)
            if children := self._children(state):
                waiting.extend((node, child, depth + 1) for child in children)
            else:
                tree.nodes[node]["value"] = (-1) ** (depth + self.game._loses(state[0]))
        label(tree, 0)
        return tree
