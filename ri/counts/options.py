"""The choices that decide what is counted and how it is weighted."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ri._support.checks import check_int
from ri._support.options import Options, option
lazy from ri.counts.stop_lists import read_stop_list

MIN_COUNT = 5  # the default for text
MAX_WINDOW = 1000
MAX_NGRAM = 20  # characters

# The default widths: of any context but the mixed one, and of the mixed one's two parts.
PLAIN_WINDOW = 5
WIDE_WINDOW = 15
NARROW_WINDOW = 2

WINDOW_HELP = "How many words on each side of a word are near it."  # the trained methods have a window too

WINDOWED = ("mixed", "window", "direction", "position")
BY_DOCUMENT = ("documents", "sentences")
CONTEXTS = (*WINDOWED, *BY_DOCUMENT, "ngrams", "arcs")  # those that are counted in text
GIVEN = "given"
GIVEN_DOCUMENTS = "given-documents"
READY_MADE = (GIVEN, GIVEN_DOCUMENTS)  # the columns of a matrix that was counted elsewhere
DECAYS = ("flat", "linear", "harmonic")
COUNTING = ("context", "window", "narrow_window", "decay")  # the options that decide what is counted


class PmiDefaults(NamedTuple):
    smoothing: float
    shift: float


PMI_WEIGHTINGS = {
    "pmi": PmiDefaults(smoothing=1.0, shift=0.0),
    "ppmi": PmiDefaults(smoothing=1.0, shift=0.0),
    "discounted-ppmi": PmiDefaults(smoothing=0.75, shift=1.0),
    "soft-ppmi": PmiDefaults(smoothing=0.75, shift=1.5),
}
WEIGHTINGS = ("count", "log", "dice", *PMI_WEIGHTINGS, "log-likelihood", "tf-idf", "log-entropy", "damped")


class Window(NamedTuple):
    """Some words on each side: as a bag ("window"), by side ("direction") or by place ("position")."""

    context: str
    left: int
    right: int


def _check_window(value: Any) -> int | tuple[int, int]:
    """One width, or (left, right) if the two differ."""
    if not isinstance(value, tuple | list):
        return check_int("window", value, 1, MAX_WINDOW)
    if len(value) != 2 or not any(value):
        raise ValueError(f"window must be a width or (left, right) with a side above 0, not {value!r}")
    left, right = (check_int("a side of the window", side, 0, MAX_WINDOW) for side in value)
    return left if left == right else (left, right)


def _check_ngrams(value: Any) -> tuple[int, int]:
    """(shortest, longest), from such a pair or from one length."""
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    lengths = value if is_pair else (value, value)
    shortest = check_int("ngrams", lengths[0], 1, MAX_NGRAM)
    longest = check_int("the longest of ngrams", lengths[1], shortest, MAX_NGRAM)
    return shortest, longest


def _check_stop_words(value: Any) -> tuple[str, ...]:
    """The distinct words in order, so that equal sets of words make equal methods.

    A bare string could mean a file, a word or a language, and so is refused.
    """
    if isinstance(value, os.PathLike):
        value = read_stop_list(value)
    if isinstance(value, str):
        raise ValueError(
            f"stop_words must be a list of words or a pathlib.Path, not the string {value!r:.60}; "
            "ri has no lists of its own, so give a file as Path('stop.txt'), or words as ['the', 'a']"
        )
    if hasattr(value, "columns"):  # iterating would give its headings
        raise ValueError("stop_words must be a list of words, not a table; give one column of it")
    if not isinstance(value, Iterable):
        raise ValueError(f"stop_words must be a list of words or a pathlib.Path, not {value!r:.60}")
    words = list(value)
    for word in words:
        if not isinstance(word, str):
            raise ValueError(f"stop_words must be a list of words, but holds {word!r:.60}; leave that out")
    return tuple(sorted(set(words)))


def _pmi_default_text(name: str) -> str:
    """The default of smoothing or shift, for each weighting that has one."""
    return ", ".join(f"{getattr(defaults, name):g} for {weighting}" for weighting, defaults in PMI_WEIGHTINGS.items())


@dataclass(frozen=True, kw_only=True, repr=False)
class VocabularyOptions(Options):
    """Which words get vectors."""

    min_count: int = option(None, "Leave out words that occur fewer times than this.", kind=int, low=1)
    stop_words: Iterable[str] | os.PathLike[str] = option(  # noqa: RUF009  # `option` makes a field
        (),
        "Words to leave out, or a file of them: they get no vectors, and are not contexts.",
        kind=_check_stop_words,
        type_text="iterable of str or pathlib.Path",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        # `from_counts` has to know, since the default for text would drop rows that the user has chosen.
        self._has_default_min_count: bool
        object.__setattr__(self, "_has_default_min_count", self.min_count is None)
        self._fill_default("min_count", self._default_min_count())

    def _default_min_count(self) -> int:
        return MIN_COUNT

    @classmethod
    def _filled_defaults(cls) -> dict[str, str]:
        return {"min_count": str(MIN_COUNT)}


@dataclass(frozen=True, kw_only=True, repr=False)
class CountOptions(VocabularyOptions):
    """Contexts and their weights. Every default is resolved; options of other contexts or weightings stay None."""

    _default_context: ClassVar[str] = "window"  # when neither a context nor a window is given
    _default_narrow_weight: ClassVar[float] = 1.0

    # For back-off: how many contexts a word lends and borrows, and how well those of two sure relatives
    # agree, as their cosine times the likeness of the spellings.
    _lent_contexts: ClassVar[int] = 100
    _full_agreement: ClassVar[float] = 0.04

    context: str = option(
        None,
        """What a word's contexts are: the words nearby (window), those words told apart
        by their side (direction) or their exact place (position), a wide window together
        with a narrow one by direction (mixed), the documents or lines that it is in
        (documents, sentences), its own character n-grams (ngrams), or its syntactic
        links in CoNLL-U (arcs). A space that is made from a matrix of counts has that
        matrix's columns (given, given-documents).""",
        kind=(*CONTEXTS, *READY_MADE),
    )
    window: int | tuple[int, int] = option(
        None,
        f"""{WINDOW_HELP}
        Random indexing, counts and SVD also take a pair: left, right.""",
        kind=_check_window,
        type_text="int or (int, int)",
    )
    narrow_window: int | None = option(
        None,
        "The window of the narrow part of the mixed context.",
        kind=int,
        low=1,
        high=MAX_WINDOW,
    )
    narrow_weight: float | None = option(
        None,
        "What the weights of the narrow part of the mixed context are multiplied by.",
        kind=float,
        low=0.001,
        high=1000,
    )
    decay: str = option(
        "linear",
        """How much a word at distance d counts in a window of width w: 1 (flat),
        (w - d + 1) / w (linear), or 1 / d (harmonic).""",
        kind=DECAYS,
    )
    ngrams: tuple[int, int] = option(
        (3, 6),
        "The length of the n-grams of the ngrams context, or a pair: shortest, longest.",
        kind=_check_ngrams,
        type_text="int or (int, int)",
    )
    stop_contexts: int = option(
        0, "Do not use this many of the most frequent words as contexts. They keep their vectors."
    )
    weighting: str = option(
        "soft-ppmi",
        """How counts become weights. PMI is pointwise mutual information, and PPMI its
        positive part; the discounted and soft forms trust small counts less.""",
        kind=WEIGHTINGS,
    )
    smoothing: float | None = option(
        None,
        "The power to which PMI raises the counts of contexts. Below 1, rare contexts weigh less.",
        kind=float,
        low=0,
        high=1,
    )
    shift: float | None = option(None, "The bits that are subtracted from PMI.", kind=float, low=-64, high=64)
    back_off: float = option(
        None,
        """How much a word borrows from words that are spelled and used like it, from 0 to 1.
        Try 0.8 to help rare inflections.""",
        kind=float,
        low=0,
        high=1,
    )
    back_off_reads_tags: bool | None = option(
        None,
        """Whether back-off takes a part-of-speech tag for part of the word. Leave it out:
        it only records how the tagged models of file format 1 were made.""",
        kind=bool,
        on_command_line=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._resolve_context()
        self._resolve_weighting()
        self._fill_default("back_off", 0.0)
        if self.stop_contexts and self.context not in (*WINDOWED, "arcs"):
            raise ValueError(
                f"stop_contexts needs words as contexts, counted in text, not context={self.context!r}; set it to 0"
            )

    def _default_min_count(self) -> int:
        return 1 if self.context in READY_MADE else MIN_COUNT

    def _resolve_context(self) -> None:
        self._fill_default("context", self._default_context if self.window is None else "window")
        if self.context == "mixed":
            self._fill_default("window", WIDE_WINDOW)
            self._fill_default("narrow_window", NARROW_WINDOW)
            self._fill_default("narrow_weight", self._default_narrow_weight)
        elif self.narrow_window is None and self.narrow_weight is None:
            self._fill_default("window", PLAIN_WINDOW)
        else:
            raise ValueError(
                f"narrow_window and narrow_weight belong to context='mixed', not to context={self.context!r}; "
                "name the mixed context, or leave them out"
            )

    def _resolve_weighting(self) -> None:
        if self.weighting in PMI_WEIGHTINGS:
            defaults = PMI_WEIGHTINGS[self.weighting]
            self._fill_default("smoothing", defaults.smoothing)
            self._fill_default("shift", defaults.shift)
        elif self.smoothing is not None or self.shift is not None:
            raise ValueError(f"smoothing and shift belong to PMI, not to weighting={self.weighting!r}")

    @classmethod
    def _filled_defaults(cls) -> dict[str, str]:
        context = cls._default_context
        if context != "window":
            context += ", or window if a window is given"
        return {
            **super()._filled_defaults(),
            "context": context,
            "window": f"{WIDE_WINDOW} for the mixed context, else {PLAIN_WINDOW}",
            "narrow_window": str(NARROW_WINDOW),
            "narrow_weight": str(cls._default_narrow_weight),
            "smoothing": _pmi_default_text("smoothing"),
            "shift": _pmi_default_text("shift"),
            "back_off": "0",
        }


def window_sides(options: CountOptions) -> tuple[int, int]:
    """The widths of the window to the left and to the right."""
    if isinstance(options.window, tuple):
        return options.window
    return options.window, options.window


def windows_of(options: CountOptions) -> list[Window]:
    """The windows that are counted: the wide and the narrow part of the mixed context, or else just one."""
    left, right = window_sides(options)
    if options.narrow_window is None:
        return [Window(options.context, left, right)]
    wide = Window("window", left, right)
    narrow = Window("direction", options.narrow_window, options.narrow_window)
    return [wide, narrow]


def part_weights(options: CountOptions) -> list[float]:
    """What the weights of each part are multiplied by. Only the mixed context has two parts."""
    return [1.0] if options.narrow_weight is None else [1.0, options.narrow_weight]


def counting_settings(options: CountOptions) -> dict[str, Any]:
    """The settings that decide what is counted. The others can be changed without the text."""
    names = COUNTING if options.context in WINDOWED else ("context",)
    return {name: value for name, value in options.settings().items() if name in names}
