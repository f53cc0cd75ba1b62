from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

AFFECTS_RESULTS = False


def retry_after(header: str) -> float | None:
    """In seconds. The header gives a count of them, or a date."""
    header = header.strip()
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
