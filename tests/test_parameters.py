import pytest

from nada.errors import NadaError
from nada.parameters import Parameters


@pytest.mark.parametrize("name", ["seed", "rho"])
@pytest.mark.parametrize("value", [10**400, "9" * 400, "nan", float("inf"), -1, True, None, "ten"], ids=lambda _: "")
def test_a_value_that_is_no_number_in_range_is_refused(name, value):
    with pytest.raises(NadaError, match=f"{name} must be"):
        Parameters.of(**{name: value})
