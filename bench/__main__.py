"""Time ri beside its peers, and print the ratios beside their targets."""

import tempfile

import click

from bench import building, exploring, formats, growing, measure, measuring, scoring, searching, sweep, training
from bench.inputs import Inputs

GROUPS = {
    group.__name__: group
    for module in (building, searching, measuring, scoring, training, growing, formats, exploring, sweep)
    for group in module.GROUPS
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--small", is_flag=True, help="Run once on tiny generated inputs, to see that it runs.")
@click.option("--folder", type=click.Path(exists=True), help="Keep the unpacked corpora here.")
def main(groups, small, folder):
    """Run the named groups, or all of them."""
    if small:
        measure.PATIENCE = 0
    print("| Work | ri | Other | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        inputs = Inputs(folder or temporary, small)
        for name in groups or GROUPS:
            for result in GROUPS[name](inputs):
                print(result, flush=True)


if __name__ == "__main__":
    main()
