"""`python -m symboundary`: the same as the command."""

from symboundary.cli.main import main

if __name__ == "__main__":
    main(prog_name="symboundary")
