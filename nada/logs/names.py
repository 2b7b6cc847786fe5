"""The names that people give to the columns of a log. Patterns match folded names, such as `next_state_0`."""

import re
import unicodedata
from functools import lru_cache

from nada.logs.limits import COLUMNS

LONGEST_NAME = 300
STATE = r"(?:states?|obs|observations?|s|o|estado|zustand|etat)"
NUMBERED = r"(?:_\d+)*"
ID = r"(?:_(?:id|ids|idx|index|no|nr|num|number|count|counter))?"
UNIT = r"(?:_(?:s|ms|us|ns|sec|secs|seconds?|min|minutes?|h|hours?|utc|millis))?"

PATTERNS = {
    "maybe policy": (
        rf"(?:probs?|policy|pi|entropy|epsilon|exploration_rate|learning_rate|loss|max_q|q_max|values){NUMBERED}"
    ),
    "maybe summary": r"discounts?|notes?",
    "policy": (
        r"(?:\w+_)?(?:action_(?:probs?|probabilit(?:y|ies)|logp|dist\w*|values?_\d+|mask)|log_?probs?|logp|logits?"
        r"|q_?val(?:ue)?s?|vf_preds?|value_(?:preds?|estimates?|targets?)|advantages?|td_error|propensity)(?:_\w+)?"
    ),
    "summary": (
        r"(?:total|cum|cumul|cumulative|accumulated|running|sum|mean|avg|average|discounted|episodic|episode|ep|prev)"
        r"_(?:\w+_)?(?:rewards?|returns?|rew)|rewards?_(?:sum|total|to_go|cum\w*)|returns?(?:_to_go)?|rtg"
        r"|(?:episode|ep)_(?:name|status|len|length|score)|(?:infos?|metadata)(?:_\w+)?|next_(?:actions?|success)"
        r"|comments?|remarks?|(?:\w+_)?header_frame_id"
    ),
    "fraction": r"(?:\w+_)?(?:stamp|time)_(?:nsecs?|nanosecs?)|nsecs?|nanosecs?",
    "image": r"observations?_images?(?:_\w+)?",
    "truncated": r"(?:is_|next_|time_?limit_)?(?:trunc|truncs|truncated|truncateds|truncations?|time_?outs?|timed_out)",
    "terminated": r"(?:is_|next_)?(?:terminated|terminateds|terminations?|game_over|absorbing)",
    "done": r"(?:is_|episode_|next_)?(?:dones?|terminals?|term|last|end|ends|ended|finished)(?:_flag|_1)?",
    "continues": r"not_?dones?|non_?terminals?",
    "start": r"(?:is_|episode_)?(?:starts?|first|reset|init)|new_episode",
    "episode": rf"(?:episodes?|episodio|eps|ep|traj|trajectory|rollout|env|agent|worker){ID}",
    "run": (
        rf"(?:run|trial|game|match|session|seed|epoch|experiment|subject|patient|participant|sequence|seq){ID}|id|file"
    ),
    "clock": (
        r"(?:(?:episode|ep|env|global|total|sim|wall|elapsed|current|unix|rel|abs|ros|num|n)_)?"
        r"(?:time|times|time_?stamps?|tstamp|time_?steps?|steps?|iter|iteration|frame|tick|clock|date|date_?time|elapsed"
        rf"|index|idx|row|sample|transition|uptime|zeit|temps|tiempo|millis|seconds?|secs?){ID}{UNIT}|unnamed_\d+|level_0"
        r"|step_in_episode|x_axis|(?:\w+_)?(?:header_(?:stamp|seq)|stamp_secs?)|rosbag_timestamp"
    ),
    "maybe clock": rf"(?:t|ts|k|n|i|turn|round|count|counter|\w+_(?:time|timestamp|stamp)|time_\w+){UNIT}",
    "action": (
        rf"(?:actions?|act|acts|accion|acao|aktion|azione){NUMBERED}|actions?_\w+"
        rf"|(?!prev|last|past|old|next|new|n_|num_)\w+_actions?{NUMBERED}"
    ),
    "maybe action": (
        rf"(?:a|u|a_t|u_t|move|choice|decision|input|inputs){NUMBERED}|(?:controls?|ctrl|cmd|command)(?:_\w+)?"
        r"|\w+_(?:cmd|command)"
    ),
    "reward": r"(?:rewards?|rews?|recompensa|recompense|belohnung)(?:_t|_0|_t_plus_1)?",
    "reward part": r"rewards?_\w+|\w+_rewards?",
    "maybe reward": r"r|r_t|r_0|costs?|payoff",
}
_COMPILED = {kind: re.compile(pattern) for kind, pattern in PATTERNS.items()}

LATER = r"next|nxt|prime|tp_1|successor"
MAYBE_LATER = r"new|fut|future|after|post|resulting|to"
EARLIER = r"prev|previous|old|last|current|curr|cur|before|pre|from"
CHANGE = r"chg|change|delta|diff"
CODE = rf"(?:(?:{EARLIER}|discrete)_)?{STATE}(?:_t|_0|_index|_idx)?|\w+_(?:id|code)|task_index|mode|category"
"""Whole numbers under these names are codes, not quantities."""


def title(name: object, position: int) -> str:
    """A header as one line of text, or a name for a column that has none."""
    text = unicodedata.normalize("NFC", str(name).encode(errors="replace").decode().replace("\ufeff", ""))
    return " ".join(text.split())[:LONGEST_NAME] or f"column {position + 1}"


@lru_cache(maxsize=4 * COLUMNS)
def fold(name: str) -> str:
    """A name's words, whatever its case, accents and punctuation: `NextState[0]` gives `next_state_0`."""
    text = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).casefold().replace("+", " plus ")
    return "_".join(re.findall(r"\d+|[^\W\d_]+", re.sub("['′’]", " prime ", text)))


def natural(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `run 2` before `run 10`."""
    return [(len(part) if position % 2 else 0, part) for position, part in enumerate(re.split(r"(\d+)", text))]


def key(name: str) -> str:
    """A folded name without its unit: `Time (s)` gives `time`."""
    return fold(re.sub(r"(?<=\S)\s*[(\[](?![tk]\b)[^\d()\[\]]+[)\]]$", "", name))


@lru_cache(maxsize=2 * COLUMNS)
def usual(name: str) -> str | None:
    """What a name suggests: the first of `PATTERNS` that it fits."""
    folded = key(name)[:80]
    return next((kind for kind, pattern in _COMPILED.items() if pattern.fullmatch(folded)), None)


def is_usual(name: str) -> bool:
    """Whether a word is more likely a column's name than a unit, a title or a label."""
    return len(name) > 2 and usual(name) in ("action", "reward", "done", "terminated", "episode", "clock")


def without(words: str, folded: str) -> str:
    """A folded name less some words, given as a pattern."""
    return re.sub(rf"(?:^|_)(?:{words})(?=_|$)", "", folded).strip("_")
