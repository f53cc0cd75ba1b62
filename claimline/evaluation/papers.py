"""The papers' figures, as their authors report them. They come from larger models and other data."""

from claimline.corpora.support.settings import TopicSettings

HEADLINES = {
    "detector_macro_f1_liar_plus": 0.820,
    "checker_macro_f1_out_of_domain": 0.246,
}
CONTENT_PRESERVATION, DISINFO_DEBUNK = 0.88, 0.85

_MAGIC_CELLS = (
    (0.281, 0.281, 0.258, 0.240, 0.264),
    (0.227, 0.251, 0.263, 0.253, 0.241),
    (0.232, 0.247, 0.258, 0.229, 0.248),
    (0.250, 0.255, 0.236, 0.296, 0.234),
    (0.210, 0.235, 0.252, 0.262, 0.244),
)
MATRIX = {
    train: dict(zip(TopicSettings().domains, row, strict=True))
    for train, row in zip(TopicSettings().domains, _MAGIC_CELLS, strict=True)
}
"""MAGIC's encoder checker on WatClaimCheck, by training domain and test domain."""
