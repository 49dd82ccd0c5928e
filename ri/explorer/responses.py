"""The API's responses: a table as JSON or CSV, and an error as JSON."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from fastapi import Request, Response, status
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from ri._support.table import to_jsonable
from ri.explorer.job_queues import QueueFull
from ri.explorer.parameters import TableFormat
from ri.space.lexicon import UnknownWord

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
MAX_PROBLEMS_LISTED = 3


def _escape_formula(value: Any) -> Any:
    """A spreadsheet would run a word such as =1+1, unless an apostrophe comes first."""
    if not isinstance(value, str):
        return value
    if value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value


def _csv_text(records: list[dict[str, Any]]) -> str:
    buffer = io.StringIO()
    # Quotes around all text keep "a;=1+1" in one cell where the separator is a semicolon.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    if records:
        writer.writerow(records[0].keys())
    for record in records:
        writer.writerow(_escape_formula(value) for value in record.values())
    return buffer.getvalue()


def table_response(rows: Sequence[Any], format: TableFormat, *, file_stem: str, **json_fields: Any) -> Response:
    """A table as JSON, with `json_fields` beside its rows, or as a CSV file to download."""
    records = to_jsonable(rows)
    if format == "json":
        return JSONResponse({"rows": records, **to_jsonable(json_fields)})
    content = _csv_text(records).encode("utf-8-sig")  # Excel knows UTF-8 only by the byte order mark
    headers = {"Content-Disposition": f'attachment; filename="{file_stem}.csv"'}
    return Response(content, media_type="text/csv", headers=headers)


def _validation_message(error: RequestValidationError) -> str:
    messages = []
    for problem in error.errors()[:MAX_PROBLEMS_LISTED]:
        parameter = problem["loc"][1]  # of a location such as ("query", "k")
        messages.append(f"{parameter}: {problem['msg']}")
    return "; ".join(messages)


def error_response(request: Request, error: Exception) -> Response:
    """The exception handler for a request that cannot be answered."""
    if isinstance(error, UnknownWord):
        body = {"error": str(error), "word": error.word, "suggestions": error.suggestions}
        return JSONResponse(body, status.HTTP_404_NOT_FOUND)
    if isinstance(error, RequestValidationError):
        return JSONResponse({"error": _validation_message(error)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, QueueFull):
        return JSONResponse({"error": str(error)}, status.HTTP_503_SERVICE_UNAVAILABLE)
    return JSONResponse({"error": str(error)}, status.HTTP_400_BAD_REQUEST)
