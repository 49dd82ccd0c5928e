"""The choices that decide what is counted and how it is weighted."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ri._support.checks import check_int
from ri._support.options import Options, option

MAX_WINDOW = 1000
PLAIN_WINDOW = 5
WIDE_WINDOW = 15
NARROW_WINDOW = 2
WINDOWED = ("mixed", "window", "direction", "position")
BY_DOCUMENT = ("documents", "sentences")
CONTEXTS = (*WINDOWED, *BY_DOCUMENT, "ngrams", "arcs")
COUNTING = ("context", "window", "narrow_window", "decay")  # the options that decide what is counted
PMI_WEIGHTINGS = {  # with the default smoothing and shift of each
    "pmi": (1.0, 0.0),
    "ppmi": (1.0, 0.0),
    "discounted-ppmi": (0.75, 1.0),
    "soft-ppmi": (0.75, 1.5),
}
WEIGHTINGS = ("count", "log", "dice", *PMI_WEIGHTINGS, "log-likelihood", "tf-idf", "log-entropy", "damped")


class Window(NamedTuple):
    """Some words on each side: as a bag ("window"), by side ("direction") or by place ("position")."""

    context: str
    left: int
    right: int


def window_size(value: Any) -> int | tuple[int, int]:
    if not isinstance(value, tuple | list):
        return check_int("window", value, 1, MAX_WINDOW)
    if len(value) != 2 or not any(value):
        raise ValueError(f"window must be a width or (left, right) with a side above 0, not {value!r}")
    left, right = (check_int("a side of the window", side, 0, MAX_WINDOW) for side in value)
    return left if left == right else (left, right)


def ngram_sizes(value: Any) -> tuple[int, int]:
    sizes = value if isinstance(value, tuple | list) and len(value) == 2 else (value, value)
    shortest = check_int("ngrams", sizes[0], 1, 20)
    return shortest, check_int("the longest of ngrams", sizes[1], shortest, 20)


def word_list(value: Any) -> tuple[str, ...]:
    words: list[Any] = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [None]
    if not all(isinstance(word, str) for word in words):
        raise ValueError(f"stop_words must be a list of words, not {value!r:.60}")
    return tuple(sorted(set(words)))


@dataclass(frozen=True, kw_only=True, repr=False)
class VocabularyOptions(Options):
    """Which words get vectors."""

    min_count: int = option(5, "Leave out words seen fewer times than this.", low=1)
    stop_words: Iterable[str] = option((), "Words to leave out, as rows and as contexts.", word_list)


@dataclass(frozen=True, kw_only=True, repr=False)
class CountOptions(VocabularyOptions):
    """Contexts and their weights. Every default is resolved; options of other contexts or weightings stay None."""

    _default_context: ClassVar[str] = "window"  # when neither a context nor a window is given
    _default_narrow_weight: ClassVar[float] = 1.0
    _lent_contexts: ClassVar[int] = 100  # that a word lends in back-off, and that it borrows
    _full_agreement: ClassVar[float] = 0.04  # of those, as cosine times likeness of spelling, between sure relatives

    context: str = option(
        None, "What counts as a word's context. For ri and svd it is mixed, unless a window is given.", CONTEXTS
    )
    window: int | tuple[int, int] = option(
        None,
        f"Words on each side, or LEFT,RIGHT. With counts it is {WIDE_WINDOW} for mixed, else {PLAIN_WINDOW}.",
        window_size,
    )
    narrow_window: int | None = option(
        None, f"Words on each side in the narrow part of the mixed context; {NARROW_WINDOW}.", int, 1, MAX_WINDOW
    )
    narrow_weight: float | None = option(
        None, "What the narrow part's weights are multiplied by; 1, or 1.5 for svd.", float, 0.001, 1000
    )
    decay: str = option("linear", "How a context fades with distance.", ("flat", "linear", "harmonic"))
    ngrams: tuple[int, int] = option((3, 6), "SHORTEST,LONGEST character n-gram, as contexts.", ngram_sizes)
    stop_contexts: int = option(0, "Do not use the N most frequent words as contexts.")
    weighting: str = option("soft-ppmi", "How counts become weights.", WEIGHTINGS)
    smoothing: float | None = option(None, "Power of the context distribution in PMI.", float, 0, 1)
    shift: float | None = option(None, "Bits taken from PMI.", float, -64, 64)
    back_off: float = option(None, "How much a word borrows from words spelled like it; 0, or try 0.8.", float, 0, 1)
    back_off_reads_tags: bool | None = option(None, "", bool)  # only in tagged models of format 1

    def __post_init__(self) -> None:
        super().__post_init__()
        self._resolve_context()
        self._resolve_weighting()
        self._default("back_off", 0.0)
        if self.stop_contexts and self.context not in (*WINDOWED, "arcs"):
            raise ValueError(f"stop_contexts needs words as contexts, not context={self.context!r}")

    def _resolve_context(self) -> None:
        self._default("context", self._default_context if self.window is None else "window")
        if self.context == "mixed":
            self._default("window", WIDE_WINDOW)
            self._default("narrow_window", NARROW_WINDOW)
            self._default("narrow_weight", self._default_narrow_weight)
        elif self.narrow_window is None and self.narrow_weight is None:
            self._default("window", PLAIN_WINDOW)
        else:
            raise ValueError(
                f"narrow_window and narrow_weight belong to context='mixed', not to context={self.context!r}; "
                "name the mixed context, or leave them out"
            )

    def _resolve_weighting(self) -> None:
        if self.weighting in PMI_WEIGHTINGS:
            smoothing, shift = PMI_WEIGHTINGS[self.weighting]
            self._default("smoothing", smoothing)
            self._default("shift", shift)
        elif self.smoothing is not None or self.shift is not None:
            raise ValueError(f"smoothing and shift belong to PMI, not to weighting={self.weighting!r}")


def window_sides(options: CountOptions) -> tuple[int, int]:
    return options.window if isinstance(options.window, tuple) else (options.window, options.window)


def windows_of(options: CountOptions) -> list[Window]:
    """The windows that are counted: the wide and the narrow part of the mixed context, or else just one."""
    if options.narrow_window is None:
        return [Window(options.context, *window_sides(options))]
    return [Window("window", *window_sides(options)), Window("direction", options.narrow_window, options.narrow_window)]


def part_weights(options: CountOptions) -> list[float]:
    """What the weights of each part are multiplied by. Only the mixed context has two parts."""
    return [1.0] if options.narrow_weight is None else [1.0, options.narrow_weight]


def counting_settings(options: CountOptions) -> dict[str, Any]:
    """The settings that decide what is counted. The others can be changed without the text."""
    names = COUNTING if options.context in WINDOWED else ("context",)
    return {name: value for name, value in options.settings().items() if name in names}
