"""The parameters that requests share, with their limits, and replies as JSON or CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request, Response
from fastapi.responses import JSONResponse

from ri._support.table import to_jsonable
from ri.space.space import Space

MAX_K = 500
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


async def _chosen(request: Request, model: str | None = None) -> Space:
    spaces = request.app.state.spaces
    if model and model not in spaces:
        raise ValueError(f"there is no model {model[:80]!r}; choose among {', '.join(spaces)}")
    return spaces[model or next(iter(spaces))]


Model = Annotated[Space, Depends(_chosen)]
Word = Annotated[str, Query(min_length=1, max_length=1000)]
K = Annotated[int, Query(ge=1, le=MAX_K)]
Format = Literal["json", "csv"]


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a word such as =1+1, unless an apostrophe comes first."""
    risky = isinstance(value, str) and (value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS))
    return f"'{value}" if risky else value


def reply(rows: Sequence[Any], format: Format, name: str, **more: Any) -> Response:
    """A table, and in JSON whatever goes with it."""
    records = to_jsonable(rows)
    if format == "json":
        return JSONResponse({"rows": records, **to_jsonable(more)})
    out = io.StringIO()
    # Quotes around all text keep "a;=1+1" in one cell where the separator is a semicolon.
    lines = [*records[:1], *(map(_as_text, record.values()) for record in records)]
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(lines)
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(out.getvalue().encode("utf-8-sig"), media_type="text/csv", headers=headers)
