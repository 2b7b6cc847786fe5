"""Users' logs, into transitions: bytes -> frames -> table -> roles -> episodes -> samples."""

from nada.logs.log import Log, read_log
from nada.logs.recording import Recording

__all__ = ["Log", "Recording", "read_log"]
