"""The entry point of the `racer` command, and of `python -m racer`."""

import sys


def main() -> None:
    """Run the command line interface.

    Ctrl+C exits cleanly, even while the interface's modules are still being imported.
    """
    try:
        from racer import cli

        cli.main()
    except KeyboardInterrupt:
        print("racer: interrupted", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
