"""What a house stores besides its cells: the pieces that were chosen for them."""

import secrets

import numpy as np

from ...geometry.core.arrays import Ints
from ...geometry.house.layout import PieceLayout
from .cache import Cache
from .schema import Schema, array, exact, hidden

_layouts: Cache[PieceLayout] = Cache(8)  # by their tokens


class StoredPieces(Schema):
    # The two columns of a `PieceLayout`.
    assets: Ints = array(np.int32)
    codes: Ints = array(np.int32)
    token: str = exact(str)  # new whenever they are written; an older release stored none
    # The kit whose pieces the codes number: its rules' fingerprint, and its pieces' names.
    rules: str = hidden()
    names: list[str] = exact(list)
    solver_runs: int = hidden()  # so that each run draws anew
    revision: str = hidden()  # a token that is new for every state of the cells and pieces

    def read(self) -> PieceLayout:
        def load() -> PieceLayout:
            return PieceLayout(self.assets, self.codes)

        return _layouts.get(self.token, load) if self.token else load()

    def write(self, layout: PieceLayout) -> None:
        if _layouts.pop(self.token) is not layout:
            self.assets, self.codes, self.token = layout.assets, layout.codes, secrets.token_hex(8)
        _layouts.put(self.token, layout)
