"""The scanner: UTF-8 text in, word ids out.

Threads cut the text into runs and look each one up. A run of ASCII is a word as it stands. Any
other run is a *spelling*, which Python turns into zero or more words the first time it is seen.
Tables change only between the parallel steps, in text order, so ids do not depend on the threads.
"""

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ri._native.common.arrays cimport int64_data, uint8_data, uint32_data
from ri._native.common.bits cimport lowest_bit
from ri._native.common.cache cimport prefetch
from ri._native.text.token_ids cimport BREAK, MAX_WORD_BYTES
from ri._native.text.strings cimport INLINE_BYTES, PADDING, Key, StringTable, Table, home_of, id_in, key_of, slot_of

import numpy as np

cdef enum:
    PART_BYTES = 1 << 16
    BATCH = 256  # runs whose slots are prefetched before the first is looked at
    SPELLING = 1 << 30  # set in the code of a spelling
    CACHE_BYTES = 1 << 25  # of spellings; text without spaces never stops giving new ones

cdef uint32_t SKIPPED = BREAK - 1


cdef struct Rules:
    bint whitespace  # only white space separates
    bint lowercase  # fold ASCII capitals
    bint all_spellings  # even ASCII needs Python
    const Table* words
    const Table* spellings


cdef struct Miss:
    uint32_t code_at
    uint32_t start
    uint32_t length
    uint32_t spelling


cdef struct Part:
    int64_t start, stop
    int64_t codes, misses


cdef inline uint8_t is_digit(uint8_t c) noexcept nogil:
    return (<uint8_t>(c - 48) < 10) | (c >= 128)


cdef inline uint8_t is_word(uint8_t c) noexcept nogil:
    return is_digit(c) | (<uint8_t>((c | 32) - 97) < 26)


cdef inline uint8_t is_space(uint8_t c) noexcept nogil:
    return (c == 32) | (<uint8_t>(c - 9) < 5)


cdef inline uint64_t pack(const uint8_t* flags, int bit) noexcept nogil:
    """One bit from each of 64 bytes."""
    cdef uint64_t packed = 0, eight
    cdef int i
    for i in range(8):
        memcpy(&eight, flags + 8 * i, 8)
        packed |= ((((eight >> bit) & 0x0101010101010101ULL) * 0x0102040810204080ULL) >> 56) << (8 * i)
    return packed


cdef inline uint64_t classify(const uint8_t* text, bint whitespace, uint64_t* breaks) noexcept nogil:
    """Which of 64 bytes lie in runs, and which end a document. Beyond ASCII, anything may be a digit."""
    cdef uint8_t flags[64]
    cdef uint8_t before, c, after, any_break = 0
    cdef int64_t i
    if whitespace:
        for i in range(64):
            flags[i] = is_space(text[i]) ^ 1
    else:
        for i in range(64):
            before, c, after = text[i - 1], text[i], text[i + 1]
            flags[i] = (
                is_word(c)
                | (((c == 39) | (c == 45)) & is_word(before) & is_word(after))
                | (((c == 44) | (c == 46)) & is_digit(before) & is_digit(after))
            )
    for i in range(64):
        c = 2 * (text[i] == 10)
        flags[i] |= c
        any_break |= c
    breaks[0] = pack(flags, 1) if any_break else 0
    return pack(flags, 0)


cdef inline bint is_ascii(Key key, const uint8_t* text, int64_t length) noexcept nogil:
    cdef uint8_t bits = 0
    cdef int64_t i
    if length <= 12:
        return (key.head | <uint32_t>key.tail) & 0x8080808080808080ULL == 0
    for i in range(length):
        bits |= text[i]
    return bits < 128


cdef void look_up(
    const Rules* rules, const uint8_t* text, const uint32_t* edges, int64_t runs,
    Part* part, uint32_t* codes, Miss* misses
) noexcept nogil:
    """Append the codes of the runs [edges[2 i], edges[2 i + 1])."""
    cdef Key keys[BATCH + 32]
    cdef uint64_t homes[BATCH + 32]
    cdef uint8_t spelled[BATCH + 32]
    cdef Table tables[2]
    tables[0], tables[1] = rules.words[0], rules.spellings[0]
    cdef int64_t i, found, length, n = part.codes
    cdef const uint8_t* run
    for i in range(runs):
        run, length = text + edges[2 * i], edges[2 * i + 1] - edges[2 * i]
        keys[i] = key_of(&tables[0], run, length)
        if rules.all_spellings or length > MAX_WORD_BYTES or not is_ascii(keys[i], run, length):
            keys[i] = key_of(&tables[1], run, length)
            spelled[i], homes[i] = 1, home_of(&tables[1], keys[i])
            prefetch(tables[1].slots + homes[i])
        else:
            spelled[i], homes[i] = 0, home_of(&tables[0], keys[i])
            prefetch(tables[0].slots + homes[i])
    for i in range(runs):
        run, length = text + edges[2 * i], edges[2 * i + 1] - edges[2 * i]
        found = id_in(slot_of(&tables[spelled[i]], keys[i], homes[i], run, length))
        codes[n + i] = <uint32_t>found | (SPELLING * spelled[i])
        if found < 0:
            codes[n + i] = 0  # until the miss is settled, anything but BREAK
            misses[part.misses] = Miss(n + i, edges[2 * i], length, spelled[i])
            part.misses += 1
    part.codes = n + runs


cdef void scan_part(
    const Rules* rules, const uint8_t* text, Part* part, uint32_t* codes, Miss* misses
) noexcept nogil:
    """A part starts after white space and ends with white space, so no run crosses its ends."""
    cdef uint32_t edges[2 * BATCH + 66]
    cdef int64_t at, n = 0
    cdef uint64_t inside, changes, breaks, before, carry = 0
    for at in range(part.start, part.stop, 64):
        inside = classify(text + at, rules.whitespace, &breaks)
        if part.stop - at < 64:
            inside &= (1ULL << (part.stop - at)) - 1
            breaks &= (1ULL << (part.stop - at)) - 1
        changes = inside ^ (inside << 1 | carry)
        carry = inside >> 63
        while breaks:
            before = changes & (breaks ^ (breaks - 1))
            changes ^= before
            look_up(rules, text, edges, (n + spread(before, at, edges + n)) >> 1, part, codes, misses)
            n = 0
            if part.codes == 0 or codes[part.codes - 1] != BREAK:
                codes[part.codes] = BREAK
                part.codes += 1
            breaks &= breaks - 1
        n += spread(changes, at, edges + n)
        if n >= 2 * BATCH:
            look_up(rules, text, edges, n >> 1, part, codes, misses)
            edges[0] = edges[n - 1]
            n &= 1
    look_up(rules, text, edges, n >> 1, part, codes, misses)


cdef inline int64_t spread(uint64_t bits, int64_t base, uint32_t* out) noexcept nogil:
    cdef int64_t n = 0
    while bits:
        out[n] = base + lowest_bit(bits)
        bits &= bits - 1
        n += 1
    return n


cdef void fold(const uint8_t* source, uint8_t* target, int64_t n, bint lowercase) noexcept nogil:
    cdef uint8_t step = 32 if lowercase else 0
    cdef int64_t i
    for i in range(n):
        target[i] = source[i] | (step if <uint8_t>(source[i] - 65) < 26 else 0)


cdef class Scanner:
    """Turns text into ids of `words`. Documents end in BREAK, and none is empty.

    `normalize(data, offsets)` gets an arena of spellings and returns bytes: a line for each
    spelling, which holds its words with spaces between them.
    """

    cdef readonly StringTable words
    cdef readonly int64_t skipped
    cdef StringTable spellings
    cdef object normalize
    cdef Rules rules
    cdef int threads
    cdef bint at_break
    cdef object text, codes, misses
    cdef object meanings, meaning_ends  # the word ids of each spelling

    def __init__(self, normalize, bint whitespace, bint lowercase, bint all_spellings, int threads):
        self.words = StringTable()
        self.normalize = normalize
        self.rules = Rules(whitespace, lowercase and not all_spellings, all_spellings, &self.words.table, NULL)
        self.threads = threads
        self.at_break = True
        self.text = np.empty(0, np.uint8)
        self.forget_spellings()

    cdef forget_spellings(self):
        self.spellings = StringTable()
        self.rules.spellings = &self.spellings.table
        self.meanings = np.empty(0, np.uint32)
        self.meaning_ends = np.zeros(1, np.int64)

    cdef uint32_t word_id(self, const uint8_t* word, int64_t length) except? 0:
        return SKIPPED if length > MAX_WORD_BYTES else self.words.add(word, length)

    def scan(self, const uint8_t[::1] source):
        """The ids of a piece of text in which "\\n" ends a document. No word may span two pieces."""
        cdef int64_t size = source.shape[0]
        if size >= SPELLING:
            raise ValueError("a piece of text must be shorter than 1 GiB")
        if self.spellings.table.offsets[self.spellings.table.size] > CACHE_BYTES:
            self.forget_spellings()
        if len(self.text) < size + 256:
            self.text = np.full(size + size // 4 + 256, 32, np.uint8)
            self.codes = np.empty(len(self.text), np.uint32)
            self.misses = np.empty(4 * len(self.text), np.uint32)
        cdef uint8_t* text = uint8_data(self.text) + 64
        cdef uint32_t* codes = uint32_data(self.codes)
        cdef Miss* misses = <Miss*>uint32_data(self.misses)

        part_array = np.zeros((size // PART_BYTES + 1) * sizeof(Part), np.uint8)
        cdef Part* parts = <Part*>uint8_data(part_array)
        cdef int64_t i, stop, start = 0, count = 0
        while start < size:
            stop = min(start + PART_BYTES, size)
            while stop < size and not is_space(source[stop - 1]):
                stop += 1
            parts[count] = Part(start, stop, 0, 0)
            start = stop
            count += 1
        if count == 0:
            return np.empty(0, np.uint32)
        memset(text + size, 32, 64 + PADDING)
        parts[count - 1].stop += 1

        cdef const Rules* rules = &self.rules
        cdef const uint8_t* raw = &source[0]
        cdef int threads = min(self.threads, count)
        for i in prange(count, nogil=True, num_threads=threads, schedule="static"):
            fold(raw + parts[i].start, text + parts[i].start, min(parts[i].stop, size) - parts[i].start,
                 rules.lowercase)
        for i in prange(count, nogil=True, num_threads=threads, schedule="dynamic"):
            scan_part(rules, text, parts + i, codes + parts[i].start, misses + parts[i].start)

        for i in range(count):
            self.add_misses(text, codes + parts[i].start, misses + parts[i].start, parts[i].misses)
        self.learn_spellings()
        return self.expand(parts, count, codes)

    cdef add_misses(self, const uint8_t* text, uint32_t* codes, const Miss* misses, int64_t count):
        cdef int64_t i
        cdef Miss miss
        for i in range(count):
            miss = misses[i]
            if miss.spelling:
                codes[miss.code_at] = SPELLING | self.spellings.add(text + miss.start, miss.length)
            else:
                codes[miss.code_at] = self.words.add(text + miss.start, miss.length)

    cdef learn_spellings(self):
        cdef int64_t known = len(self.meaning_ends) - 1, new = len(self.spellings) - known
        if new == 0:
            return
        cdef const uint8_t[::1] lines = self.normalize(*self.spellings.to_arrays(known))
        cdef int64_t i, start = 0, n = 0, line = 0, base = len(self.meanings)
        meanings, meaning_ends = np.empty(lines.shape[0], np.uint32), np.empty(new, np.int64)
        cdef uint32_t[::1] ids = meanings
        cdef int64_t[::1] ends = meaning_ends
        for i in range(lines.shape[0]):
            if lines[i] == 32 or lines[i] == 10:
                if i > start:
                    ids[n] = self.word_id(&lines[start], i - start)
                    n += 1
                start = i + 1
                if lines[i] == 10:
                    if line < new:
                        ends[line] = base + n
                    line += 1
        if line != new:
            raise RuntimeError(f"the normaliser gave {line} lines for {new} spellings")
        self.meanings = np.concatenate([self.meanings, meanings[:n]])
        self.meaning_ends = np.concatenate([self.meaning_ends, meaning_ends])

    cdef expand(self, const Part* parts, int64_t count, const uint32_t* all_codes):
        """Join the parts, with words in place of spellings."""
        cdef const uint32_t* meanings = uint32_data(self.meanings)
        cdef const int64_t* ends = int64_data(self.meaning_ends)
        cdef const uint32_t* codes
        cdef int64_t i, j, p, total, n = 1, room = 1
        cdef uint32_t code
        for p in range(count):
            room += parts[p].codes
        cdef int64_t spare = room // 8
        result = np.empty(room + spare, np.uint32)
        cdef uint32_t* out = uint32_data(result)
        out[0] = BREAK if self.at_break else 0  # stands for the id before this piece
        for p in range(count):
            codes, total = all_codes + parts[p].start, parts[p].codes
            for i in range(total):
                code = codes[i]
                if code < SPELLING:
                    out[n] = code
                    n += 1
                elif code == BREAK:
                    out[n] = code
                    n += out[n - 1] != BREAK
                else:
                    code -= SPELLING
                    spare -= ends[code + 1] - ends[code] - 1
                    if spare < 0:
                        room = len(result) - spare
                        result = np.concatenate([result, np.empty(room, np.uint32)])
                        out, spare = uint32_data(result), spare + room
                    for j in range(ends[code], ends[code + 1]):
                        if meanings[j] == SKIPPED:
                            self.skipped += 1
                        else:
                            out[n] = meanings[j]
                            n += 1
        self.at_break = out[n - 1] == BREAK
        return result[1:n]

    def take_tokens(self, list documents):
        """The ids of whole documents, each a list of strings that are its tokens as they stand."""
        cdef list document
        cdef Py_ssize_t start, n = 0
        result = np.empty(sum(map(len, documents)) + len(documents), np.uint32)
        cdef uint32_t* out = uint32_data(result)
        for document in documents:
            for start in range(0, len(document), BATCH):
                n += self.take_batch(document, start, min(BATCH, len(document) - start), out + n)
            if n and out[n - 1] != BREAK:
                out[n] = BREAK
                n += 1
        return result[:n]

    cdef int64_t take_batch(self, list tokens, int64_t start, int64_t count, uint32_t* out) except -1:
        """In three passes, so that none waits for memory."""
        cdef uint8_t padded[BATCH][PADDING]
        cdef const uint8_t* words[BATCH]
        cdef Py_ssize_t lengths[BATCH]
        cdef Key keys[BATCH]
        cdef const Table* table = &self.words.table
        cdef int64_t i, found, n = 0
        for i in range(count):
            token = tokens[start + i]
            if not isinstance(token, str):
                raise ValueError(f"a token must be a string, not {token!r:.60}")
            words[i] = <uint8_t*>PyUnicode_AsUTF8AndSize(token, lengths + i)
            if lengths[i] <= INLINE_BYTES:
                words[i] = <uint8_t*>memcpy(padded[i], words[i], lengths[i])
        for i in range(count):
            keys[i] = key_of(table, words[i], lengths[i])
            prefetch(table.slots + home_of(table, keys[i]))
        for i in range(count):
            if lengths[i] > MAX_WORD_BYTES:
                self.skipped += 1
            elif lengths[i]:
                found = id_in(slot_of(table, keys[i], home_of(table, keys[i]), words[i], lengths[i]))
                out[n] = found if found >= 0 else self.words.add(words[i], lengths[i])
                n += 1
        return n
