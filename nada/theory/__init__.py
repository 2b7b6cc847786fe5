"""The theory behind the method, computed exactly on small cases."""
