"""The one rule for deleting: only what Stonewright made, and the user has not made their own.

A user makes a thing their own by changing it, or by using it in something of theirs. No other
module deletes a data-block.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightWarning
from ..store.ownership import MadeBlock, MadeBlocks
from .fingerprints import fingerprints, tree_fingerprint

_NODES = "stonewright_nodes"  # on a material or a world: its tree's fingerprint as it was built
_INTERFACE = bpy.types.Screen, bpy.types.WindowManager, bpy.types.WorkSpace
_MADE = [
    "actions",
    "armatures",
    "cameras",
    "collections",
    "curves",
    "images",
    "lights",
    "materials",
    "meshes",
]
_MADE += ["node_groups", "objects", "scenes", "sounds", "worlds"]


def record(holder: Any, *blocks: Any) -> None:
    """List blocks as made for a holder, such as their collection or scene, as they now stand."""
    release(holder, blocks)
    for block, fingerprint in zip(blocks, fingerprints(blocks), strict=True):
        entry = MadeBlocks.of(holder).blocks.add()
        entry.block, entry.fingerprint = block, fingerprint
        for material in _materials(block):
            entry.materials.add().material = material


def record_places(holder: Any, objects: Iterable[Any], *, at_rest: bool = True) -> None:
    """Note where listed objects lie. Moving one that is at rest makes it the user's."""
    for obj, entry in _entries(holder, objects).items():
        entry.place = np.array(obj.matrix_basis if at_rest else ())


def recorded(holder: Any) -> list[Any]:
    """All that was made for a holder, whatever the user has done to it since."""
    return list(_entries(holder))


def untouched(holder: Any, blocks: Iterable[Any] | None = None) -> list[Any]:
    """Those of some blocks, or of all, that were made for a holder and are not the user's now."""
    entries = _entries(holder, blocks)
    now = zip(entries.items(), fingerprints(entries), strict=True)
    return used_only_by([holder], [block for (block, was), found in now if _is_as(was, found)])


def used_only_by(holders: Iterable[Any], blocks: list[Any]) -> list[Any]:
    """Those of some blocks that nothing uses but their holders and the others of them."""
    users = bpy.data.user_map(subset=blocks) if blocks else {}
    allowed, ours = set(holders), set(filter(_is_deletable, blocks))
    while kept := {
        block for block in ours if any(_uses(user, block) for user in users[block] - allowed - ours)
    }:
        ours -= kept
    return [block for block in blocks if block in ours]


def discard(holder: Any, blocks: Iterable[Any] | None = None) -> list[Any]:
    """Delete what is `untouched`, with the data that only it used. Gives what the user keeps."""
    asked = list(_entries(holder, blocks))
    ours = set(untouched(holder, asked))
    kept = [block for block in asked if block not in ours]
    release(holder, asked)
    _delete_with_parts(ours)
    return kept


def discard_empty(collection: Any) -> bool:
    """Delete a collection of ours if it holds nothing. Gives whether it did."""
    is_empty = _is_deletable(collection) and not (collection.objects or collection.children)
    if is_empty:
        bpy.data.batch_remove([collection])
    return is_empty


def release(holder: Any, blocks: Iterable[Any]) -> None:
    """Take blocks off a holder's list, so that they are the user's."""
    if MadeBlocks.is_on(holder):
        listed, gone = MadeBlocks.of(holder).blocks, {None, *blocks}
        for index in reversed([index for index, each in enumerate(listed) if each.block in gone]):
            listed.remove(index)


def delete_unused(*blocks: Any) -> None:
    """Delete those of our blocks that nothing uses, with the data that only they used.

    This is for what a user does not work on in a scene, such as a chunk or a generated image.
    """
    unused = {block for block in blocks if block is not None and not block.users}
    for block in filter(has_edited_nodes, filter(_is_deletable, unused)):
        keep_edited_nodes(block)
    _delete_with_parts({block for block in unused if _is_deletable(block)})


def delete_temporary(*blocks: Any) -> None:
    """Delete blocks that the running call or tool made, which no user can have seen or kept."""
    if left := [block for block in blocks if exists(block)]:  # Blender crashes on any other.
        bpy.data.batch_remove(left)


def exists(block: Any) -> bool:
    """Whether a block has outlasted what was deleted, undone or loaded since it was found."""
    try:
        return block.session_uid is not None
    except ReferenceError:
        return False


@contextmanager
def deleted_on_failure() -> Iterator[None]:
    """Delete all the data that a block has made, if it fails or is stopped."""

    def blocks() -> dict[int, Any]:
        return {each.session_uid: each for kind in _MADE for each in getattr(bpy.data, kind)}

    old = set(blocks())
    try:
        yield
    except BaseException:
        delete_temporary(*(block for uid, block in blocks().items() if uid not in old))
        raise


def keep(block: Any, message: str) -> None:
    """Keep in the file a block with the user's work that nothing uses now, and say so."""
    block.use_fake_user = True
    warnings.warn(message, StonewrightWarning, stacklevel=2)


def record_nodes(block: Any) -> None:
    """Note the nodes of a material or a world, so that it is not deleted once they are edited."""
    block[_NODES] = tree_fingerprint(block.node_tree)


def has_edited_nodes(block: Any) -> bool:
    return _NODES in block and block[_NODES] != tree_fingerprint(block.node_tree)


def keep_edited_nodes(block: Any) -> None:
    block.name = f"Edited {block.name}"
    keep(block, f'Nodes that you edited were replaced. They are kept as "{block.name}".')


def _entries(holder: Any, blocks: Iterable[Any] | None = None) -> dict[Any, MadeBlock]:
    listed = MadeBlocks.of(holder).blocks if MadeBlocks.is_on(holder) else ()
    entries = {block: entry for entry in listed if (block := entry.block)}
    return (
        entries if blocks is None else {each: entries[each] for each in blocks if each in entries}
    )


def _is_as(entry: MadeBlock, fingerprint: str) -> bool:
    """Whether a block, which has this fingerprint now, is as it was listed."""
    if len(entry.place) and not np.allclose(entry.place, entry.block.matrix_basis, atol=1e-4):
        return False
    has_materials = _materials(entry.block) == [each.material for each in entry.materials]
    return has_materials and fingerprint == entry.fingerprint


def _materials(block: Any) -> list[Any]:
    return [slot.material for slot in getattr(block, "material_slots", ())]


def _is_deletable(block: Any) -> bool:
    return not (block.library or block.override_library or block.use_fake_user)


def _uses(user: Any, block: Any) -> bool:
    """Whether a reference counts. Every scene refers to the objects in its collections."""
    if isinstance(user, bpy.types.Scene) and isinstance(block, bpy.types.Object):
        return user.camera == block or user.collection.objects.get(block.name) == block
    return not isinstance(user, _INTERFACE)


def _delete_with_parts(blocks: set[Any]) -> None:
    if blocks:
        parts = {part for block in blocks for part in _parts(block)} - blocks
        bpy.data.batch_remove(blocks)
        delete_unused(*parts)


def _parts(block: Any) -> list[Any]:
    animation = getattr(block, "animation_data", None)
    return [
        block.data if isinstance(block, bpy.types.Object) else None,
        animation and animation.action,
    ]
