"""The tests mirror nada/. Beside them are browser/ and benchmarks/."""
