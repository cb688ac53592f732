"""Solutions that are wrong only at real sizes or on a later call, and right ones of unusual design."""
