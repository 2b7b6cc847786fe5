import pytest

from nada.errors import NadaError
from nada.files import replacing


def write(path, text):
    with replacing(path) as scratch:
        scratch.write_text(text)


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "state.json").touch(0o600)
    write(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "latest.json").symlink_to(real := tmp_path / "run-7")
    write(link, "new")
    assert link.is_symlink() and real.read_text() == "new"


@pytest.mark.parametrize("name", ["x" * 300, "missing/state.json", "."])
def test_a_place_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(NadaError, match="Cannot write"):
        write(tmp_path / name, "new")
    assert not list(tmp_path.iterdir())
