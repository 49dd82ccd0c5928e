"""Run groups of benchmarks under conditions that are the same for ri and its peers, and report the missed targets.

A group is a function that takes the `Inputs` and yields `Result`s.
"""

import os
import tempfile

import click
from threadpoolctl import threadpool_limits

from bench import timing
from bench.inputs import Inputs
from bench.targets import TABLE_HEAD
from ri._support.machine import thread_count


def check_environment():
    """OpenBLAS picks the best kernels for the processor by itself. Naming others would slow NumPy and the peers."""
    if "OPENBLAS_CORETYPE" in os.environ:
        raise click.UsageError("OPENBLAS_CORETYPE is set, which may slow the peers; unset it")


def check_threads(result):
    """A library can change this process's settings, and so take threads from ri that the peers keep."""
    if thread_count(None) != timing.THREADS:
        raise click.ClickException(f"ri no longer had {timing.THREADS} threads for: {result.name}")


def run(groups, inputs):
    """Print a table of the groups' results, and return those that miss their targets."""
    missed = []
    print(TABLE_HEAD)
    with threadpool_limits(timing.THREADS):  # BLAS and OpenMP, in every peer that has been imported
        for group in groups:
            for result in group(inputs):
                check_threads(result)
                print(result, flush=True)
                if result.missed:
                    missed.append(result)
    return missed


def command_for(groups):
    by_name = {group.__name__: group for group in groups}

    @click.command()
    @click.argument("names", nargs=-1, type=click.Choice(list(by_name)), metavar="[GROUP]...")
    @click.option("--small", is_flag=True, help="Run once on tiny generated inputs, to which no target applies.")
    @click.option("--folder", type=click.Path(exists=True), help="Keep the unpacked corpora here.")
    def main(names, small, folder):
        """Run the named groups, or all of them. The exit status is 1 if a target is missed."""
        chosen = [by_name[name] for name in names or by_name]
        if small:
            timing.MOST_RUNS = 1
        else:
            check_environment()
        with tempfile.TemporaryDirectory() as temporary:
            missed = run(chosen, Inputs(folder or temporary, small))
        if missed and not small:
            lines = [f"  {result.name}" for result in missed]
            raise click.ClickException("\n".join(["targets were missed:", *lines]))

    main.epilog = f"The groups are {', '.join(by_name)}."
    return main
