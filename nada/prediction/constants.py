"""Every statistical constant of the default estimator and of the audit. docs/method.md states the tests.

Sizes that only trade time for accuracy, such as a network's width, stand beside the code that they size.
"""

FALSE_ALARMS = 0.001
"""The chance that one family of tests finds a column, or a past, that has no effect. A search runs a few dozen."""

CONFIDENCE = 0.975
"""The level of each upper bound, and the power at which an effect is called detectable."""

BLOCKS = 128
"""Standard errors are taken over this many blocks of time. With fewer, no z-score could pass a Bonferroni threshold;
with more, slow columns would count the same evidence in block after block."""

TOLERANCE = 0.02
"""The share of an outcome's variance that a dropped column may explain, at most. A log that cannot bound a column's
effect below this does not rule it out. A few thousand rows can."""

NEGLIGIBLE = 1e-6
"""A share of variance this small is rounding: three digits, in standard deviations."""

FIXED = 0.01
"""A set fixes a column if a nonlinear fit leaves this share of what a linear fit leaves, in typical samples. Functions
of a robot's state fall below 0.002, and its true states stay above 0.02."""

MISFIT = 0.1
"""The share of a variance that a model's own error can account for, at jumps and in corners. A larger effect is taken
at its word. A column of which less is left is nearly a function: a variance inflation of 10, the usual limit."""

TYPICAL = 0.8
"""Typical samples are the share of them that is predicted best. The rest may lie at a jump, which no fit gets right."""

PERSISTENT = 0.6
"""What an error, or a gain from history, must keep of itself when its model is made four times as fine. Misfit shrinks
so, and noise and hidden state do not."""

HALF = 0.5
"""Two shares are alike if one is at least this part of the other. So an earlier column goes ahead of a slightly better
one, and a residual lasts if this much of it carries over to the next step."""

CONDITIONED = 3.0
"""Of two sets with the same information, one is ill-conditioned if it leaves this many times as much unexplained.
Sampling alone makes a factor of up to two."""

RESOLVED = 0.001
"""The estimator adds a measurable only if it resolves this much ambiguity. It is through this that ρ acts."""

STRAIGHT = 4.0
"""A column is linear up to this many times the 90th percentile of its deviation, and logarithmic beyond, so that a
linear plant stays linear and an outlier decides nothing."""

LEVELS = 16
"""A column with at most this many values is discrete."""

RECURRING = 0.08
"""States recur if this share of the situations comes up again. Real-valued data never does."""
