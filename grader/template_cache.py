"""Keeps compiled templates in the cache folder. Compiling one takes far longer than filling it in."""

import pickle
from contextlib import suppress

from jinja2.bccache import Bucket, FileSystemBytecodeCache

from grader.errors import UsageError
from grader.paths import cache_folder


def template_cache(kind: str) -> FileSystemBytecodeCache | None:
    """Returns the cache for the templates of one Jinja environment, or None if there is no cache folder."""
    with suppress(OSError, UsageError):
        return TemplateCache(str(cache_folder()), f"{kind}-%s.jinja")
    return None


class TemplateCache(FileSystemBytecodeCache):
    """Jinja's cache, except that a file that is cut short, or cannot be written, only means compiling again."""

    def load_bytecode(self, bucket: Bucket) -> None:
        """Fills the bucket from its file, if that is whole."""
        with suppress(EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        """Stores the bucket, if the cache folder has room and still exists."""
        with suppress(OSError):
            super().dump_bytecode(bucket)
