"""Two devices that run the same PTX behind `interface.py`: an interpreter, and a real GPU."""
