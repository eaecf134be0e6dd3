"""Lets `python -m racer` stand for the `racer` command."""

from racer.cli import main

if __name__ == "__main__":
    main()
