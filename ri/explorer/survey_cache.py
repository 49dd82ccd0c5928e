"""Each space's geometry, which is measured when it is first asked for and then kept."""

import ri
from ri._support.machine import thread_count
from ri.geometry import Survey
from ri.space.space import Space

SURVEY_WORDS = 60_000  # a larger space is sampled, as the time grows with the number of pairs


class SurveyCache:
    """It has no lock, because all its callers wait in one job queue."""

    def __init__(self) -> None:
        self._surveys: dict[Space, Survey] = {}
        self._reports: dict[Space, str] = {}

    def survey(self, space: Space) -> Survey:
        if space not in self._surveys:
            threads = max(thread_count(None) - 1, 1)  # one is left for the other requests
            self._surveys[space] = ri.geometry.survey(space, sample=SURVEY_WORDS, threads=threads)
        return self._surveys[space]

    def report(self, space: Space, title: str) -> str:
        """The survey as a page of HTML."""
        if space not in self._reports:
            self._reports[space] = ri.plot.report(self.survey(space), title)
        return self._reports[space]
