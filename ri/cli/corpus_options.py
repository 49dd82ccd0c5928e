"""The command-line options that say how to read a corpus."""

from pathlib import Path
from typing import Any

import click

from ri._support.resources import Resources
from ri.cli.common import on_terminal, stacked
from ri.corpus.corpus import Corpus
from ri.corpus.reader import DOCUMENTS, FORMATS
from ri.corpus.tokenizer import NAMED_KINDS
lazy from ri.corpus.conditions import parse_condition

CORPUS_SETTINGS = (
    *("column", "header", "delimiter", "quoting", "metadata"),
    *("documents", "encoding", "format", "exclude"),
    *("tokenizer", "lowercase", "language", "lemmas", "pos"),
)

corpus_options = stacked(
    click.option("--column", help="The column that holds the text in a table."),
    click.option("--header/--no-header", default=None, help="Whether a table starts with the names of its columns."),
    click.option(
        "--delimiter", metavar="CHARACTER", help="What stands between the cells of a table, such as ; or tab."
    ),
    click.option("--quoting/--no-quoting", default=None, help="Whether quotation marks enclose the cells of a table."),
    click.option("--metadata", metavar="TABLE", help="A table of fields, with a row for each file."),
    click.option("--where", multiple=True, metavar="CONDITION", help="Only such records, as in 'year>=1946'."),
    click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out such files, as in '*.pdf'."),
    click.option("--documents", type=click.Choice(DOCUMENTS), default="auto", help="What one document is."),
    click.option("--encoding", default="utf-8", show_default=True, help="Encoding of the files."),
    click.option("--format", type=click.Choice(FORMATS), default="auto", help="By default, by extension."),
    click.option(
        "--tokenizer",
        type=click.Choice(NAMED_KINDS),
        default="words",
        help="social also keeps #hashtags, @names and emoji; whitespace splits only there.",
    ),
    click.option("--lowercase/--no-lowercase", default=True, help="Lower-case all words, as by default."),
    click.option("--language", help="A code: fr, it and ca split l'eau, and tr and az have the Turkish I."),
    click.option("--lemmas", is_flag=True, help="Read the lemmas of CoNLL-U."),
    click.option("--pos", is_flag=True, help="Add the tags of CoNLL-U, as in bank_NOUN."),
    click.option("--phrases", metavar="auto|FILE", help="Make one word of each phrase that is found, or listed."),
)


def corpus_from(paths: tuple[str, ...], options: dict[str, Any]) -> Corpus:
    """The corpus that the values of `corpus_options` describe."""
    conditions = [parse_condition(text) for text in options["where"]]
    phrases = options["phrases"] if options["phrases"] in (None, "auto") else Path(options["phrases"])
    corpus = Corpus(*paths, phrases=phrases, **{name: options[name] for name in CORPUS_SETTINGS})
    corpus._loader.expect_no_selection()  # other than by --where
    if not conditions:
        return corpus
    parameters = click.get_current_context().params
    resources = Resources.resolve(parameters.get("threads"), on_terminal(), parameters.get("memory"))
    return corpus._where(conditions, resources)
