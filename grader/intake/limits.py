"""The size limits on an upload, and the errors for a file that cannot be read. The manual has the main limits."""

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
NOTEBOOK_CELLS = 5_000  # in all of an upload's notebooks
MAKEFILE_BYTES = 100 * 1024  # or any other file that -D options are read from
DOWNLOAD_BYTES = 20_000 * MB  # a class's archive that has to be copied before it can be read
DOWNLOAD_FILES = 500_000
TABLE_BYTES = 20 * MB  # a roster or a gradebook


class UnreadableFileError(Exception):
    """A file cannot be read. The message says why, in words that follow its name: "is encrypted"."""


class UploadTooLargeError(UnreadableFileError):
    """The upload as a whole is too large, so nothing more of it is read."""


def megabytes(size: int) -> str:
    """Formats a number of bytes, as in "30 MB"."""
    return f"{size // MB:,} MB"
