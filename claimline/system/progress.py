import sys

from tqdm import tqdm

AFFECTS_RESULTS = False


def progress_bar(label: str, total: int, *, done: int = 0, show: bool = True) -> tqdm:
    """Progress and time left on standard error: live in a terminal, and twice a minute in a log."""
    terminal = sys.stderr.isatty()
    interval = 0.2 if terminal else 30
    return tqdm(
        desc=f"  {label}",
        total=total,
        initial=done,
        disable=not show or done >= total,
        delay=1 if terminal else 10,
        mininterval=interval,
        maxinterval=interval * 2,
        smoothing=0.02,
        bar_format="{desc}: {percentage:3.0f}% |{bar:20}| {remaining} left" + ("" if terminal else "\n"),
    )
