"""Opens folders and archives safely, in memory and within the limits. Start at `unpack.py`."""
