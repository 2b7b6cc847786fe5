"""The estimator of Papis, "State Abstraction in Reinforcement Learning" (2015), with the repairs of docs/thesis.md."""
