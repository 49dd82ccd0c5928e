"""The last step of the commands that make a model: saving it, and reporting what is in it."""

import os
import time
from typing import Any

import ri
from ri._native.common import cpu
from ri._native.text.token_ids import MAX_WORD_BYTES
from ri._support.memory import size_text
from ri.cli.common import PrintAs, say, show
from ri.space.space import Space


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _files_remark(files_by_mode: dict[str, int]) -> str:
    """How the files were cut into documents, as in " (2 files by line, 1 file by record)"."""
    if not files_by_mode:
        return ""
    remarks = [f"{_counted(count, 'file')} by {mode}" for mode, count in files_by_mode.items()]
    return f" ({', '.join(remarks)})"


def save_and_say(
    space: Space,
    output: str,
    report: dict[str, Any],
    remarks: list[str],
    *,
    start_time: float,
    force: bool,
    print_as: PrintAs,
) -> None:
    """Save a model, and print `report` as JSON or CSV, or else `remarks`. The time and the file's size are added.

    `start_time` is the `time.perf_counter()` at which the command began.
    """
    ri.save(space, output, overwrite=force)
    seconds = time.perf_counter() - start_time
    file_size = os.path.getsize(output)
    if print_as != "text":
        show(report | {"seconds": seconds, "bytes": file_size}, print_as)
        return
    for remark in remarks:
        say(remark)
    say(f"{len(space):,} words kept, in {seconds:.1f} s; {output} is {size_text(file_size)}")


def save_and_report(space: Space, output: str, *, start_time: float, force: bool, print_as: PrintAs) -> None:
    """As `save_and_say`, with an account of the text that the space was made from."""
    totals = space.origin.totals
    assert totals is not None
    phrase_count = len(space.origin.tokenizer.phrases)
    report = {
        "documents": totals.documents,
        "tokens": totals.tokens,
        "words": len(space),
        "skipped": totals.skipped,
        "files": totals.files,
        "columns": totals.columns,
        "empty_records": totals.empty_records,
        "phrases": phrase_count,
    }

    remarks = []
    if totals.documents:  # a ready-made matrix has none
        remarks.append(f"{totals.documents:,} documents, {totals.tokens:,} tokens{_files_remark(totals.files)}")
    if totals.columns:
        remarks.append(f"text from column {', '.join(map(repr, totals.columns))}")
    if totals.empty_records:
        remarks.append(_counted(totals.empty_records, "empty record"))
    if phrase_count:
        remarks.append(f"{_counted(phrase_count, 'phrase')} listed")
    if totals.skipped:
        remarks.append(f"{totals.skipped:,} runs of over {MAX_WORD_BYTES:,} bytes skipped")

    save_and_say(space, output, report, remarks, start_time=start_time, force=force, print_as=print_as)
    if print_as == "text" and not cpu.HAS_OPENMP:
        say("This ri was compiled without OpenMP, and uses one thread.")
