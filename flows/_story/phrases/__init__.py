"""Rules that read what a writer types: the request, and the documents and sections that it names."""
