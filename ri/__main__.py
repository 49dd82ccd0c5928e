from ri.cli import main

main(prog_name="ri")
