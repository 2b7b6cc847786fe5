"""Held-out prediction: each half of a log is predicted by a model that was fitted on the other half.

Arrays here hold one row for each variable and one column for each sample, in single precision. NaN is a gap.
"""
