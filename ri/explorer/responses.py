"""The API's responses: a table as JSON or CSV, and an error as JSON."""

import io
from typing import Any

from fastapi import Request, Response, status
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from ri._support.csv_output import write_csv
from ri._support.json_output import to_jsonable
from ri._support.table import Table
from ri.explorer.job_queues import QueueFull
from ri.explorer.parameters import TableFormat
from ri.space.lexicon import UnknownWord

MAX_PROBLEMS_LISTED = 3


def table_response(table: Table[Any], format: TableFormat, *, file_stem: str, **json_fields: Any) -> Response:
    """A table as JSON, with `json_fields` beside its rows, or as a CSV file to download."""
    if format == "json":
        return JSONResponse(to_jsonable({"rows": table, **json_fields}))
    buffer = io.StringIO()
    write_csv(buffer, table.columns, table)
    content = buffer.getvalue().encode("utf-8-sig")  # Excel knows UTF-8 only by the byte order mark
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
