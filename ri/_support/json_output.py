"""Results as JSON."""

import json
import math
import re
from datetime import date, time
from typing import Any

from ri._support.table import OTHER_CONTROLS


def to_jsonable(value: Any) -> Any:
    """A result as the lists, dicts and numbers of JSON. NaN and infinity become null, and dates ISO 8601 text."""
    if hasattr(value, "_fields"):  # a named tuple, or a row whose columns a user named
        value = dict(zip(value._fields, value, strict=True))
    elif hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__ if not name.startswith("_")}
    elif hasattr(value, "tolist"):  # an array or a number of NumPy's
        value = value.tolist()

    if isinstance(value, dict):
        return {key: to_jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_jsonable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    return value


def to_json(result: Any) -> str:
    """A result as JSON in which letters are themselves, and control characters are escaped."""
    text = json.dumps(to_jsonable(result), ensure_ascii=False)  # which escapes only the C0 controls
    if text.isprintable():
        return text
    return re.sub(OTHER_CONTROLS, lambda match: f"\\u{ord(match[0]):04x}", text)
