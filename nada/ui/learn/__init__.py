"""The Learn page's pieces: the frame of a lesson, each lesson, and the sandbox."""
