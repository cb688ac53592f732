"""What an assignment asks, and what each part is worth."""
