"""Times a registered version's checks. The Claimline that it imports is the version's own."""

import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.answering import answer_lines
from claimline.checking.chain import Chain
from claimline.inference.models.reader import Reader


def main() -> None:
    chain, read, readings = Chain(Path(sys.argv[1]), sys.argv[2], "cpu"), Reader.read, list[float]()

    def timed_read(*arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        impressions = read(*arguments, **options)
        readings.append(time.perf_counter() - start)
        return impressions

    def check(*arguments: Any) -> tuple[list[str], float, float]:
        readings.clear()
        start = time.perf_counter()
        answers = chain.answer(*arguments)
        return [each["verdict"] for each in answers], time.perf_counter() - start, sum(readings)

    Reader.read = timed_read  # type: ignore[method-assign]
    answer_lines({"check": check})


if __name__ == "__main__":
    main()
