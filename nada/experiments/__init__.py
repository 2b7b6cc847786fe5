"""Sweeps and the thesis's tables. Only this package knows the true solutions; the engine never imports it."""
