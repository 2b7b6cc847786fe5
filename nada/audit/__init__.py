"""The audit: held-out prediction has the last word on any set, whichever estimator proposed it."""
