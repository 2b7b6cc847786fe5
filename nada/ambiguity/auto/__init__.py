"""The default estimator: exact counts where states recur, and neighbourhoods elsewhere. It proposes sets."""
