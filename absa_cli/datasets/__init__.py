"""The corpus, its readers, the catalogue and downloads."""
