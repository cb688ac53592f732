"""Keeps compiled templates in the cache folder. Compiling one takes far longer than filling it in."""

import pickle
from contextlib import suppress

from jinja2.bccache import Bucket, FileSystemBytecodeCache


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
