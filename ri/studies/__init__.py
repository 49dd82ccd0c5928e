"""Questions about a corpus: what two corpora use differently, and how much text an answer needs."""
