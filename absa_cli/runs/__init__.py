"""Planning, scheduling and storing a run."""
