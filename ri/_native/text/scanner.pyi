from collections.abc import Callable

from numpy import ndarray

from ri._native.text.strings import StringTable

class Scanner:
    words: StringTable
    skipped: int
    def __init__(
        self,
        normalize: Callable[[ndarray, ndarray], bytes],
        kind: str,
        rules: int,
        lowercase: bool,
        all_spellings: bool,
        locates: bool,
        threads: int,
    ) -> None: ...
    def scan(self, source: bytes) -> tuple[ndarray, ndarray, ndarray | None]: ...
    def encode_tokens(self, documents: list[list[str]]) -> tuple[ndarray, ndarray]: ...
