"""Users' logs, into transitions: source -> table -> roles -> episodes -> samples."""

from nada.logs.log import Log, read_log
from nada.logs.recording import Recording

__all__ = ["Log", "Recording", "read_log"]
