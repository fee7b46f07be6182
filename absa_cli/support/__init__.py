"""Errors, files, hashes and the component base: what every layer uses."""
