"""From files, tables and iterables to records, and from their documents to token ids.

    inputs        what a corpus was given: paths (`sources`), data frames, and iterables (`items`)
    reader        a file -> pieces of text, each of which names its records
    encoder       pieces -> batches of token ids, by the rules of a `tokenizer`
    token_stream  all the ids of a corpus, with its vocabulary and its table of `records`
    selection     the records whose `fields` meet some `conditions`
    phrases       the same ids with one for each phrase, which `collocations` can find
    concordance   the places where some words occur

`corpus` is the public face of these steps.
"""
