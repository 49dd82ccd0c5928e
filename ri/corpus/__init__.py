"""From files and iterables to documents, and from documents to token ids."""
