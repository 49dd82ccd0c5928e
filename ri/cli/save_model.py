"""The last step of the commands that make a model: saving it, and reporting what is in it."""

import os
import time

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


def save_and_report(space: Space, output: str, *, start_time: float, force: bool, print_as: PrintAs) -> None:
    """`start_time` is the `time.perf_counter()` at which the command began."""
    ri.save(space, output, overwrite=force)
    seconds = time.perf_counter() - start_time
    file_size = os.path.getsize(output)
    totals = space.origin.totals
    assert totals is not None  # it was made from text
    phrase_count = len(space.origin.tokenizer.phrases)

    if print_as != "text":
        report = {
            "documents": totals.documents,
            "tokens": totals.tokens,
            "words": len(space),
            "skipped": totals.skipped,
            "files": totals.files,
            "columns": totals.columns,
            "empty_records": totals.empty_records,
            "phrases": phrase_count,
            "seconds": seconds,
            "bytes": file_size,
        }
        show(report, print_as)
        return

    if totals.documents:  # a ready-made matrix has none
        say(f"{totals.documents:,} documents, {totals.tokens:,} tokens{_files_remark(totals.files)}")
    if totals.columns:
        say(f"text from column {', '.join(map(repr, totals.columns))}")
    if totals.empty_records:
        say(_counted(totals.empty_records, "empty record"))
    if phrase_count:
        say(f"{_counted(phrase_count, 'phrase')} listed")
    if totals.skipped:
        say(f"{totals.skipped:,} runs of over {MAX_WORD_BYTES:,} bytes skipped")
    say(f"{len(space):,} words kept, in {seconds:.1f} s; {output} is {size_text(file_size)}")
    if not cpu.HAS_OPENMP:
        say("This ri was compiled without OpenMP, and uses one thread.")
