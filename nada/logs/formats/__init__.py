"""One reader for each format. Each gives frames, and none interprets a cell.

Nothing here unpickles, or opens a file that a file points to.
"""
