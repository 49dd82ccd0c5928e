"""Joining the words of phrases in a stream of token ids.

The phrases form a trie. Their own words are numbered from 0, and the node of a first word is that word's number.
Every other node is reached by an *edge*: a string of eight bytes in a StringTable, which holds the node before it in
the high half and the next word in the low half. Edge i leads to node `word_count + i`.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from ri._native.common.arrays cimport int32_data, int64_data, uint8_data, uint32_data
from ri._native.text.strings cimport LENGTH_SHIFT, Key, StringTable, Table, find_slot, home_index, id_in_slot
from ri._native.text.token_ids cimport BREAK

cdef enum:
    EDGE_BYTES = 8


cdef inline int64_t find_edge(const Table* edges, uint64_t node, uint64_t word) noexcept nogil:
    """The index of the edge that leaves a node by a word, or -1."""
    cdef Key key
    key.head = node << 32 | word
    key.tail = <uint64_t>EDGE_BYTES << LENGTH_SHIFT
    return id_in_slot(find_slot(edges, key, home_index(edges, key), NULL, EDGE_BYTES))


def join(
    id_array,
    int64_t start,
    int64_t stop,
    word_array,
    StringTable edge_table,
    branch_array,
    phrase_array,
    out_array,
    place_array,
):
    """Write the ids from `start` to `stop` to `out_array`, with one id for each phrase, the longest from the left.

    `word_array` has each id's number among the words of phrases, or -1. For each node, `branch_array` tells whether
    an edge leaves it, and `phrase_array` has the id of the phrase that ends there, or BREAK. Unless it is None,
    `place_array` gets the index in `out_array` of each id that was read.

    Returns the number of ids written, and where reading ended, which is after `stop` if a phrase crosses that.
    """
    cdef const uint32_t* ids = uint32_data(id_array)  # the last is BREAK, which ends any walk
    cdef const int32_t* word_of_id = int32_data(word_array)
    cdef const uint8_t* branches = uint8_data(branch_array)
    cdef const uint32_t* phrase_at = uint32_data(phrase_array)
    cdef uint32_t* out = uint32_data(out_array)
    cdef int64_t* new_places = int64_data(place_array)
    cdef const Table* edges = &edge_table.table
    cdef int64_t word_count = len(phrase_array) - edges.size
    cdef int64_t position = start
    cdef int64_t written = 0
    cdef int64_t ahead, after_longest, node, edge, i

    with nogil:
        while position < stop:
            out[written] = ids[position]
            after_longest = position + 1
            ahead = position + 1
            node = -1 if ids[position] == BREAK else word_of_id[ids[position]]
            while node >= 0 and branches[node] and ids[ahead] != BREAK and word_of_id[ids[ahead]] >= 0:
                edge = find_edge(edges, node, word_of_id[ids[ahead]])
                if edge < 0:
                    break
                node = word_count + edge
                ahead += 1
                if phrase_at[node] != BREAK:
                    out[written] = phrase_at[node]
                    after_longest = ahead
            if new_places:
                for i in range(position, after_longest):
                    new_places[i] = written
            position = after_longest
            written += 1
    return written, position
