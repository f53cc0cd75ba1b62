from dataclasses import dataclass
from pathlib import Path

from benchmarks.champion import Champion
from benchmarks.peer_process import PeerProcess
from claimline.inference.runtime import Runtime


@dataclass(frozen=True)
class Setup:
    scale: float
    runtime: Runtime
    others: PeerProcess
    scratch: Path
    champion: Champion | None = None
    reader: str | None = None
    """A model to time in place of the champion's reader, or the default one."""

    def count(self, usual: int) -> int:
        return max(2, round(usual * self.scale))
