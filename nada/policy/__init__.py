"""Policy irrelevance, after Jong and Stone's "State Abstraction Discovery from Irrelevant State Variables" (2005).

from nada import policy

policy.exact("taxi").counts        # at how many states the best action can ignore each set of features
found = policy.discover("taxi")    # the same from experience, with rules that say where
policy.transfer(found.rules)       # how much faster those rules make learning on new maps
"""

from nada.environments.taxi import Taxi
from nada.policy.discovery import Discovery, discover
from nada.policy.irrelevance import IRRELEVANT, RELEVANT, UNDECIDED, Exact, exact
from nada.policy.races import Transfer, transfer
from nada.policy.rules import DESTINATION_RULE, Condition, Rule, bad_rules

__all__ = [
    "DESTINATION_RULE",
    "IRRELEVANT",
    "RELEVANT",
    "UNDECIDED",
    "Condition",
    "Discovery",
    "Exact",
    "Rule",
    "Taxi",
    "Transfer",
    "bad_rules",
    "discover",
    "exact",
    "transfer",
]
