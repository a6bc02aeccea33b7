"""What a house stores besides its cells: the pieces that were chosen for them."""

import numpy as np

from ...geometry.core.arrays import Ints
from .schema import Schema, array, exact, hidden


class StoredPieces(Schema):
    # The two columns of a `PieceLayout`.
    assets: Ints = array(np.int64)
    codes: Ints = array(np.int64)
    # The kit whose pieces the codes number: its rules' fingerprint, and its pieces' names.
    rules: str = hidden()
    names: list[str] = exact(list)
    solver_runs: int = hidden()  # so that each run draws anew
    revision: str = hidden()  # a token that is new for every state of the cells and pieces
