# The scanner's parallel step: cut one part of a text into runs, and look each run up.
#
# Each run gets a *code*: the id of a word, or SPELLING_FLAG with the id of a spelling (see scanner.pyx).
# A newline gets the code BREAK. No table changes here: a run that is in none is noted as a `Miss`.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ri._native.common.bits cimport lowest_bit
from ri._native.common.cache cimport prefetch
from ri._native.text.characters cimport BLOCK_BYTES, FIRST_NON_ASCII, RunKind, classify_block
from ri._native.text.strings cimport INLINE_BYTES, Key, Table, find_slot, home_index, id_in_slot, key_of
from ri._native.text.token_ids cimport BREAK, MAX_WORD_BYTES

cdef enum:
    SPELLING_FLAG = 1 << 30  # set in the code of a spelling
    BATCH_RUNS = 256  # runs whose slots are prefetched before the first is looked at
    MAX_BATCH_RUNS = BATCH_RUNS + BLOCK_BYTES // 2  # the block that fills a batch may overfill it

# The two tables that a run may be in.
cdef enum:
    WORDS = 0
    SPELLINGS = 1


cdef struct Rules:
    RunKind run_kind
    bint all_spellings  # even a run of ASCII is a spelling
    const Table* words
    const Table* spellings


# A run that its table does not have yet.
cdef struct Miss:
    uint32_t code_index  # among the codes of its part
    uint32_t start  # in the text
    uint32_t length
    uint32_t is_spelling


# The bytes [start, stop) of a text, and what one thread has found in them. The scanner owns the memory.
cdef struct Part:
    int64_t start
    int64_t stop
    uint32_t* codes
    int64_t code_count
    uint32_t* run_starts  # for each code of a run, where the run is in the text; NULL if that is not wanted
    Miss* misses
    int64_t miss_count


cdef inline bint is_ascii(Key key, const uint8_t* run, int64_t length) noexcept nogil:
    """Whether a run is all ASCII. The key of a short run holds its bytes, which saves the loop."""
    cdef uint64_t high_bit_of_each_byte = 0x8080808080808080ULL
    cdef uint8_t all_bits = 0
    cdef int64_t i
    if length <= INLINE_BYTES:
        return ((key.head | <uint32_t>key.tail) & high_bit_of_each_byte) == 0
    for i in range(length):
        all_bits |= run[i]
    return all_bits < FIRST_NON_ASCII


cdef inline void look_up_runs(
    const Rules* rules, const uint8_t* text, const uint32_t* edges, int64_t run_count, Part* part
) noexcept nogil:
    """Append the codes of some runs to a part. Run i is `text[edges[2 * i]:edges[2 * i + 1]]`.

    The first pass asks for each run's slot, so that the second does not wait for memory.
    """
    cdef Key keys[MAX_BATCH_RUNS]
    cdef uint64_t homes[MAX_BATCH_RUNS]
    cdef uint8_t is_spelling[MAX_BATCH_RUNS]  # which is also the index of its table
    cdef Table tables[2]
    cdef uint32_t* codes = part.codes + part.code_count
    cdef const uint8_t* run
    cdef int64_t i, length, string_id
    tables[WORDS] = rules.words[0]
    tables[SPELLINGS] = rules.spellings[0]
    cdef const Table* words = tables + WORDS
    cdef const Table* spellings = tables + SPELLINGS

    for i in range(run_count):
        run = text + edges[2 * i]
        length = edges[2 * i + 1] - edges[2 * i]
        keys[i] = key_of(words, run, length)
        if rules.all_spellings or length > MAX_WORD_BYTES or not is_ascii(keys[i], run, length):
            is_spelling[i] = True
            keys[i] = key_of(spellings, run, length)
            homes[i] = home_index(spellings, keys[i])
            prefetch(spellings.slots + homes[i])
        else:
            is_spelling[i] = False
            homes[i] = home_index(words, keys[i])
            prefetch(words.slots + homes[i])

    for i in range(run_count):
        run = text + edges[2 * i]
        length = edges[2 * i + 1] - edges[2 * i]
        string_id = id_in_slot(find_slot(&tables[is_spelling[i]], keys[i], homes[i], run, length))
        codes[i] = <uint32_t>string_id | (SPELLING_FLAG * is_spelling[i])
        if string_id < 0:
            codes[i] = 0  # until the miss gets its id, anything but BREAK
            part.misses[part.miss_count] = Miss(
                code_index=part.code_count + i, start=edges[2 * i], length=length, is_spelling=is_spelling[i]
            )
            part.miss_count += 1

    if part.run_starts:
        for i in range(run_count):
            part.run_starts[part.code_count + i] = edges[2 * i]
    part.code_count += run_count


cdef inline int64_t write_positions(uint64_t mask, int64_t block_start, uint32_t* out) noexcept nogil:
    """Write the position in the text of each set bit of a block's mask, and return their number."""
    cdef int64_t count = 0
    while mask:
        out[count] = block_start + lowest_bit(mask)
        mask &= mask - 1
        count += 1
    return count


cdef inline void scan_part(const Rules* rules, const uint8_t* text, Part* part) noexcept nogil:
    """Fill a part's codes and misses.

    An *edge* is a position where a run starts or stops. A part starts after white space and ends with
    white space, so no run crosses its ends, and the edges alternate between starts and stops.
    """
    cdef uint32_t edges[2 * MAX_BATCH_RUNS + 2]
    cdef int64_t edge_count = 0
    cdef int64_t block_start = part.start
    cdef int64_t stop = part.stop
    cdef uint64_t last_was_in_run = 0  # 1 if the last byte of the block before lies in a run
    cdef uint64_t in_run, newlines, block_edges, in_part, edges_up_to_newline  # masks of a block's bytes

    while block_start < stop:
        in_run = classify_block(text + block_start, rules.run_kind, &newlines)
        if stop - block_start < BLOCK_BYTES:
            in_part = (1ULL << (stop - block_start)) - 1
            in_run &= in_part
            newlines &= in_part
        block_edges = in_run ^ (in_run << 1 | last_was_in_run)
        last_was_in_run = in_run >> (BLOCK_BYTES - 1)

        while newlines:
            edges_up_to_newline = block_edges & (newlines ^ (newlines - 1))
            block_edges ^= edges_up_to_newline
            edge_count += write_positions(edges_up_to_newline, block_start, edges + edge_count)
            look_up_runs(rules, text, edges, edge_count >> 1, part)
            edge_count = 0
            part.codes[part.code_count] = BREAK
            part.code_count += 1
            newlines &= newlines - 1

        edge_count += write_positions(block_edges, block_start, edges + edge_count)
        if edge_count >= 2 * BATCH_RUNS:
            look_up_runs(rules, text, edges, edge_count >> 1, part)
            # An odd last edge starts a run that goes on in the next block.
            edges[0] = edges[edge_count - 1]
            edge_count &= 1
        block_start += BLOCK_BYTES

    look_up_runs(rules, text, edges, edge_count >> 1, part)
