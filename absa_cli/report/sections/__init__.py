"""The parts of a report, each built from a stored run."""
