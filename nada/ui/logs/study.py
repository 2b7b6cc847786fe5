"""From a table and the visitor's choices to a study, which stays the same object until either changes."""

from typing import Any

from nada.logs import Log
from nada.logs.limits import UPLOAD
from nada.logs.table import Table
from nada.presets import parameters_for
from nada.search.steps import Step
from nada.study import Study
from nada.trial import tried
from nada.ui import jobs


def prepare(table: Table, given: dict[str, Any]) -> tuple[Log, Study] | None:
    """None if the visitor stopped it."""

    def progress(steps: list[Step]) -> tuple[float, str]:
        return (0.8, "Testing the columns that were set aside") if steps else (0.3, "Pairing the rows")

    job = jobs.start("log", (table, given), lambda: tried(table, given, parameters_for(None), UPLOAD))
    return job.value if jobs.finish(job, progress) else None
