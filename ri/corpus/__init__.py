"""From files and iterables to documents, and from documents to token ids.

    sources       paths, folders and archives -> open files
    reader        a file or an iterable -> pieces, with `text_pieces`, `tables` or `conllu`
    encoder       pieces -> batches of token ids, by the rules of a `tokenizer`
    token_stream  all the ids of a corpus, with its vocabulary

`corpus` is the public face of these steps.
"""
