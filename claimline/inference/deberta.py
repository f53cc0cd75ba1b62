"""DeBERTa scores every token against all 512 relative positions, however short the text. That slows tuning."""

from typing import Any

_STEP = 16


def narrow_positions(network: Any) -> None:
    """Leave out the positions that a batch cannot reach, which changes no output. Other networks stay as they are."""
    for module in network.modules():
        if getattr(module, "pos_ebd_size", None):
            module.register_forward_pre_hook(_narrow, with_kwargs=True)


def _narrow(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    table = kwargs["rel_embeddings"]
    middle, farthest = len(table) // 2, int(kwargs["relative_pos"].max())
    attention.pos_ebd_size = span = min(middle, (farthest // _STEP + 1) * _STEP)
    return args, kwargs | {"rel_embeddings": table[middle - span : middle + span]}
