"""`python -m ri`, which is the same as the `ri` command."""

from ri.cli import main

main(prog_name="ri")
