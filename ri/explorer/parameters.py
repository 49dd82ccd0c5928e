"""The types of the API's parameters. FastAPI checks each request against their limits."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Request

from ri.space.space import Space

MAX_K = 500
MAX_TERMS = 20  # on either side of a sum
MAX_WORD_LENGTH = 1000
MAX_COUNT = 2**62  # so that it fits the 64-bit counts that it is compared with
LONGEST_QUOTED_NAME = 80  # characters of a wrong model name that an error repeats


async def _chosen_space(request: Request, model: str | None = None) -> Space:
    """The space that `model=` names, or else the first. It is async so that FastAPI spends no thread on it."""
    spaces: dict[str, Space] = request.app.state.spaces
    if not model:
        first_name = next(iter(spaces))
        return spaces[first_name]
    if model not in spaces:
        raise ValueError(f"there is no model {model[:LONGEST_QUOTED_NAME]!r}; choose among {', '.join(spaces)}")
    return spaces[model]


ChosenSpace = Annotated[Space, Depends(_chosen_space)]
Word = Annotated[str, Query(min_length=1, max_length=MAX_WORD_LENGTH)]
Words = Annotated[list[str], Query(min_length=1, max_length=MAX_K)]
Terms = Annotated[list[str], Query(max_length=MAX_TERMS, default_factory=list)]
RowLimit = Annotated[int, Query(ge=1, le=MAX_K)]
CountLimit = Annotated[int | None, Query(ge=0, le=MAX_COUNT)]
TableFormat = Literal["json", "csv"]
