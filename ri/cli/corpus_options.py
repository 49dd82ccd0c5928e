"""The command-line options that say how to read a corpus."""

from typing import Any

import click

from ri.cli.common import stacked
from ri.corpus.corpus import Corpus
from ri.corpus.reader import DOCUMENTS, FORMATS

CORPUS_SETTINGS = ("column", "documents", "encoding", "format", "tokenizer", "lowercase", "language", "lemmas", "pos")

corpus_options = stacked(
    click.option("--column", help="The column that holds the text in CSV, TSV or JSON Lines."),
    click.option("--documents", type=click.Choice(DOCUMENTS), default="auto", help="What one document is."),
    click.option("--encoding", default="utf-8", show_default=True, help="Encoding of the files."),
    click.option("--format", type=click.Choice(FORMATS), default="auto", help="By default, by extension."),
    click.option("--tokenizer", type=click.Choice(["words", "whitespace"]), default="words"),
    click.option("--lowercase/--no-lowercase", default=True, help="Lower-case all words, as by default."),
    click.option("--language", help="tr or az, for the Turkish I."),
    click.option("--lemmas", is_flag=True, help="Read the lemmas of CoNLL-U."),
    click.option("--pos", is_flag=True, help="Add the tags of CoNLL-U, as in bank_NOUN."),
)


def corpus_from(paths: tuple[str, ...], options: dict[str, Any]) -> Corpus:
    """The corpus that the values of `corpus_options` describe."""
    return Corpus(*paths, **{name: options[name] for name in CORPUS_SETTINGS})
