"""One file for each code criterion. Each turns the evidence into an Assessment."""
