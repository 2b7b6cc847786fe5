"""What the lessons compute and check. The Learn page only shows it."""
