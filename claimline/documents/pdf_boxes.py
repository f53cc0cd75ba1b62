"""Rectangles on a PDF's page, in its own coordinates."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> "Box":
        """Without the top and bottom quarters, which a box over a line may miss, and one beside it may touch."""
        quarter = (self.top - self.bottom) / 4
        return Box(self.left, self.bottom + quarter, self.right, self.top - quarter)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def pixels(self, positions: pypdfium2.PdfPosConv) -> tuple[slice, slice]:
        """Its rows and columns in a picture of the page, at least one of each."""
        xs, ys = zip(
            positions.to_bitmap(self.left, self.bottom), positions.to_bitmap(self.right, self.top), strict=True
        )
        rows, columns = (slice(max(min(ends), 0), max(*ends, min(ends) + 1, 0)) for ends in (ys, xs))
        return rows, columns


def annotated(page: pypdfium2.PdfPage, kinds: Collection[int]) -> Iterator[Box]:
    """What annotations of these kinds mark: each of their lines of text, or else their rectangle."""
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, corners, whole = raw.FPDFPage_GetAnnot(page, number), raw.FS_QUADPOINTSF(), raw.FS_RECTF()
        if raw.FPDFAnnot_GetSubtype(annotation) in kinds:
            lines = 0
            while raw.FPDFAnnot_GetAttachmentPoints(annotation, lines, corners):
                lines += 1
                yield _around((corners.x1, corners.x2, corners.x3), (corners.y1, corners.y2, corners.y3))
            if not lines and raw.FPDFAnnot_GetRect(annotation, whole):
                yield _around((whole.left, whole.right), (whole.bottom, whole.top))
        raw.FPDFPage_CloseAnnot(annotation)


def _around(xs: Collection[float], ys: Collection[float]) -> Box:
    return Box(min(xs), min(ys), max(xs), max(ys))
