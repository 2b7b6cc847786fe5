"""From a table and the visitor's choices to a study, which stays the same object until either changes."""

from collections.abc import Generator
from typing import Any

from nada.logs import Log, read_log
from nada.logs.limits import UPLOAD
from nada.logs.table import Table
from nada.presets import parameters_for
from nada.study import Study
from nada.ui import jobs


def prepare(table: Table, given: dict[str, Any]) -> tuple[Log, Study] | None:
    """None if the visitor stopped it."""

    def work() -> Generator[None, None, tuple[Log, Study]]:
        log = read_log(table, limits=UPLOAD, **given)
        yield
        return log, Study(log.transitions, log.source, parameters_for(None))

    job = jobs.start("log", (table, given), work)
    return job.value if jobs.finish(job, lambda done: (0.3 + 0.5 * len(done), "Pairing the rows")) else None
