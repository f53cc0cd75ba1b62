from collections.abc import Iterator

from claimline.errors import InputError
from claimline.tables.rows import Source


def lines_of(source: Source, longest: int = -1) -> Iterator[str]:
    """The lines of a text file, without its byte-order mark. One beyond `longest` comes in pieces."""
    try:
        file = source.path.open(encoding=source.encoding or "utf-8")
    except LookupError:
        raise InputError(f'"{source.encoding}" is not an encoding. Name one such as cp1252 or utf-16.') from None
    number = 1
    with file:
        try:
            for place, line in enumerate(iter(lambda: file.readline(longest), "")):
                # UTF-16 with no byte-order mark passes for UTF-8 with a null beside each letter.
                if place == 0 and "\0" in line:
                    raise _undecodable(source, 1)
                yield line if place else line.removeprefix("\ufeff")
                number += line.endswith("\n")
        except UnicodeError as error:
            ahead = error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            raise _undecodable(source, number + ahead) from None


def _undecodable(source: Source, line: int) -> InputError:
    option = source.options.encoding
    other = f", or name its encoding with {option}, such as cp1252 (Excel's CSV) or utf-16 (its Unicode Text)"
    return InputError(
        f"{source.path}, line {line}: this is not {source.encoding or 'UTF-8'} text. "
        f"Save the file as UTF-8{other if option else ''}."
    )
