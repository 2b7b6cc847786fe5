"""Every statistical constant of the default estimator and of the audit. docs/method.md states the tests.

Sizes that only trade time for accuracy, such as a network's width, stand beside the code that they size.
"""

FALSE_ALARMS = 0.001
"""The chance that one family of tests finds a column, or a past, that has no effect. A false alarm only makes the set
larger, and the audit then tries to remove that member again."""

CONFIDENCE = 0.975
"""The level of each upper bound, and the power at which an effect is called detectable."""

BLOCKS = 128
"""Standard errors are taken over this many blocks of time. With fewer, no z-score could pass a Bonferroni threshold;
with more, slow columns would count the same evidence in block after block."""

STRAIGHT = 4.0
"""A column is linear up to this many times the 90th percentile of its deviation, and logarithmic beyond, so that a
linear plant stays linear and an outlier decides nothing."""

LEVELS = 16
"""A column with at most this many values is discrete."""

TOLERANCE = 0.02
"""The share of an outcome's variance that a dropped column may explain, at most. A log that cannot bound a column's
effect below this does not rule it out."""

NEGLIGIBLE = 1e-6
"""A share of variance this small is rounding: three digits, in standard deviations."""

FIXED = 0.01
"""A set fixes a column if a nonlinear fit leaves this share of what a linear fit leaves, in typical samples. Functions
of a robot's state fall below 0.002, and its true states stay above 0.02."""

TYPICAL = 0.8
"""Typical samples are the share of them that is predicted best. The rest may lie at a jump, which no fit gets right."""

PERSISTENT = 0.6
"""What a gain from history must keep of itself when the model of the present is trained four times as long. Misfit
shrinks with training, and hidden state does not."""

RESOLVED = 0.001
"""The estimator adds a measurable only if it resolves this much ambiguity. It is through this that ρ acts."""

PLAINER = 0.5
"""An earlier column goes ahead of the best extension if it resolves this share as much."""

RECURRING = 0.08
"""States recur if this share of the situations comes up again. Real-valued data never does."""

JUMPS = 0.1
"""The share of a fixed column's variance that the other samples may leave unexplained."""
