"""The pictures of the lessons and the sandbox."""
