"""One document model, rendered to the terminal, Markdown, HTML, LaTeX and CSV."""
