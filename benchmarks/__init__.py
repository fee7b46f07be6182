"""The product beside the plain way of doing the same work. Run with `make bench`."""
