"""How large an upload may be. Each is far above a real one; docs/course-systems.md lists them."""

MB = 1024 * 1024
ARCHIVE_BYTES = 100 * MB  # one archive, packed
UNPACKED_BYTES = 500 * MB  # all that has to be decompressed, what is passed over included
HELD_BYTES = 150 * MB  # all that is kept in memory
FILE_BYTES = 30 * MB
FILES = 5_000  # folders count too
NESTING = 4  # archives in archives
PATH_LENGTH = 1_000
SOURCE_BYTES = 1 * MB
ALL_SOURCES_BYTES = 4 * MB
DOWNLOAD_BYTES = 20_000 * MB  # a class's archive that has to be copied before it can be read
DOWNLOAD_FILES = 500_000
TABLE_BYTES = 20 * MB  # a roster or a gradebook


class Unreadable(Exception):
    """Says why a file cannot be read, in words that follow its name: "is encrypted"."""


class PastLimit(Unreadable):
    """The upload as a whole is too large, so nothing more of it is read."""


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"
