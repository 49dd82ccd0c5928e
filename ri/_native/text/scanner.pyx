"""The scanner: UTF-8 text in, word ids out.

A *run* is a stretch of bytes that may be a word. A run of ASCII is a word as it stands. Any other run is a
*spelling*, which Python turns into zero or more words the first time it is seen. A scan has four steps:

1. Threads cut the text into runs and look each one up (runs.pxd).
2. The runs that are new are added to the table of words or of spellings.
3. Python gives the words of the new spellings.
4. The threads' results are joined, with words in place of spellings.

The tables change only after the parallel step, in text order, so ids do not depend on the threads.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from cython.parallel cimport prange
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from ri._native.common.arrays cimport int64_data, uint8_data, uint32_data
from ri._native.common.cache cimport prefetch
from ri._native.text.characters cimport (
    ALL_BUT_WHITESPACE,
    BLOCK_BYTES,
    NEWLINE,
    SPACE,
    WORDS_AND_SIGNS,
    WORDS_OF_RULES_1,
    WORDS_OF_RULES_2,
    RunKind,
    copy_text,
    is_space,
)
from ri._native.text.runs cimport BATCH_RUNS, SPELLING_FLAG, Miss, Part, Rules, scan_part
from ri._native.text.strings cimport (
    INLINE_BYTES,
    PADDING,
    Key,
    StringTable,
    Table,
    find_slot,
    home_index,
    id_in_slot,
    key_of,
)
from ri._native.text.token_ids cimport BREAK, MAX_WORD_BYTES

import numpy as np

cdef enum:
    MAX_TEXT_BYTES = 1 << 30  # in one scan
    PART_BYTES = 1 << 16  # of text that a thread takes at a time
    MAX_SPELLING_BYTES = 1 << 25  # remembered at a time; text without spaces never stops giving new spellings
    SPACES_BEFORE = BLOCK_BYTES  # around the text, since blocks and keys read beyond its ends
    SPACES_AFTER = BLOCK_BYTES + PADDING

cdef uint32_t SKIPPED = BREAK - 1  # among the words of a spelling, one that is too long to get an id


cdef RunKind run_kind_of(str kind, int rules):
    if kind == "whitespace":
        return ALL_BUT_WHITESPACE
    if kind == "social":
        return WORDS_AND_SIGNS
    return WORDS_OF_RULES_1 if rules == 1 else WORDS_OF_RULES_2


cdef class ScanBuffers:
    """The owner of the C memory for scanning a text of up to `capacity` bytes.

    A part has no more codes or misses than bytes, so it keeps them from the index of its first byte on.
    """

    cdef int64_t capacity
    cdef uint8_t* padded_text
    cdef uint32_t* codes
    cdef uint32_t* run_starts  # or NULL
    cdef Miss* misses
    cdef Part* parts

    def __cinit__(self, int64_t capacity, bint with_run_starts):
        cdef int64_t length = SPACES_BEFORE + capacity + SPACES_AFTER
        self.capacity = capacity
        self.padded_text = <uint8_t*>PyMem_Malloc(length)
        self.codes = <uint32_t*>PyMem_Malloc(length * sizeof(uint32_t))
        self.misses = <Miss*>PyMem_Malloc(length * sizeof(Miss))
        self.parts = <Part*>PyMem_Malloc((capacity // PART_BYTES + 1) * sizeof(Part))
        if with_run_starts:
            self.run_starts = <uint32_t*>PyMem_Malloc(length * sizeof(uint32_t))
        lacks_run_starts = with_run_starts and not self.run_starts
        if lacks_run_starts or not (self.padded_text and self.codes and self.misses and self.parts):
            raise MemoryError(f"there is no room to scan {capacity:,} bytes of text")

    def __dealloc__(self):
        PyMem_Free(self.padded_text)
        PyMem_Free(self.codes)
        PyMem_Free(self.run_starts)
        PyMem_Free(self.misses)
        PyMem_Free(self.parts)

    cdef uint8_t* place_for_text(self, int64_t size) noexcept:
        """Room for a text of `size` bytes, with spaces on both sides of it."""
        cdef uint8_t* text = self.padded_text + SPACES_BEFORE
        memset(self.padded_text, SPACE, SPACES_BEFORE)
        memset(text + size, SPACE, SPACES_AFTER)
        return text

    cdef int64_t cut_into_parts(self, const uint8_t* text, int64_t size) noexcept:
        """Fill `parts` for a text that is not empty, and return their number. Each ends with white space."""
        cdef int64_t part_count = 0
        cdef int64_t start = 0
        cdef int64_t stop
        while start < size:
            stop = min(start + PART_BYTES, size)
            while stop < size and not is_space(text[stop - 1]):
                stop += 1
            self.parts[part_count] = Part(
                start=start,
                stop=stop,
                codes=self.codes + start,
                code_count=0,
                run_starts=NULL,
                misses=self.misses + start,
                miss_count=0,
            )
            if self.run_starts:
                self.parts[part_count].run_starts = self.run_starts + start
            part_count += 1
            start = stop
        self.parts[part_count - 1].stop += 1  # the first of the spaces after the text
        return part_count


cdef class Scanner:
    """Turns text into ids of `words`. Documents end in BREAK, and none is empty.

    `normalize(data, offsets)` gets the two arrays of some spellings and returns bytes: a line for each
    spelling, which holds its words with spaces between them. `kind` and `rules` are those of a `Tokenizer`.
    With `all_spellings`, runs of ASCII go to `normalize` too, with their capitals. With `locates`, a scan also tells
    where its words are.
    """

    cdef readonly StringTable words
    cdef readonly int64_t skipped  # the number of runs that were too long to be words

    cdef object normalize
    cdef RunKind run_kind
    cdef bint lowercase_ascii
    cdef bint all_spellings
    cdef bint locates
    cdef int threads

    # The words of spelling i are `spelling_words[spelling_offsets[i]:spelling_offsets[i + 1]]`.
    cdef StringTable spellings
    cdef object spelling_words
    cdef object spelling_offsets

    cdef ScanBuffers buffers
    cdef bint between_documents  # whether the text so far leaves no document unfinished

    def __init__(self, normalize, str kind, int rules, bint lowercase, bint all_spellings, bint locates, int threads):
        self.words = StringTable()
        self.normalize = normalize
        self.run_kind = run_kind_of(kind, rules)
        self.lowercase_ascii = lowercase and not all_spellings
        self.all_spellings = all_spellings
        self.locates = locates
        self.threads = threads
        self.buffers = ScanBuffers(0, locates)
        self.between_documents = True
        self.forget_spellings()

    cdef forget_spellings(self):
        self.spellings = StringTable()
        self.spelling_words = np.empty(0, np.uint32)
        self.spelling_offsets = np.zeros(1, np.int64)

    def scan(self, const uint8_t[::1] source):
        """Read a piece of text in which "\\n" ends a document. No word may span two pieces.

        Returns (ids, has_words, run_starts). `has_words` tells for each "\\n" whether its document has a word, and so
        a BREAK. `run_starts` has the position of each word's run in the piece, or is None without `locates`.
        """
        cdef int64_t size = source.shape[0]
        if size >= MAX_TEXT_BYTES:
            raise ValueError("a piece of text must be shorter than 1 GiB")
        if self.spellings.byte_count() > MAX_SPELLING_BYTES:
            self.forget_spellings()
        if size == 0:
            return np.empty(0, np.uint32), np.empty(0, bool), np.empty(0, np.uint32) if self.locates else None
        if size > self.buffers.capacity:
            self.buffers = ScanBuffers(size + size // 4, self.locates)  # the next piece may be a little longer

        cdef ScanBuffers buffers = self.buffers
        cdef uint8_t* text = buffers.place_for_text(size)
        cdef int64_t part_count = buffers.cut_into_parts(&source[0], size)
        self.scan_parts(&source[0], size, text, buffers.parts, part_count)
        self.add_misses(text, buffers.parts, part_count)
        self.learn_spellings()
        ids, has_words = self.join_parts(buffers.parts, part_count)
        run_starts = self.locate_words(buffers.parts, part_count, len(ids)) if self.locates else None
        return ids, has_words, run_starts

    cdef scan_parts(self, const uint8_t* source, int64_t size, uint8_t* text, Part* parts, int64_t part_count):
        """Step 1: copy `source` to `text`, and find the codes and misses of each part of it."""
        cdef Rules rules = Rules(
            run_kind=self.run_kind,
            all_spellings=self.all_spellings,
            words=&self.words.table,
            spellings=&self.spellings.table,
        )
        cdef bint lowercase = self.lowercase_ascii
        cdef int threads = min(self.threads, part_count)
        cdef int64_t i, start, stop
        # A part is scanned a little beyond its ends, so all are copied first.
        for i in prange(part_count, nogil=True, num_threads=threads, schedule="static"):
            start = parts[i].start
            stop = min(parts[i].stop, size)
            copy_text(source + start, text + start, stop - start, lowercase)
        for i in prange(part_count, nogil=True, num_threads=threads, schedule="dynamic"):
            scan_part(&rules, text, parts + i)

    cdef add_misses(self, const uint8_t* text, const Part* parts, int64_t part_count):
        """Step 2: add the runs that were in no table, and fill in their codes."""
        cdef Part part
        cdef Miss miss
        cdef int64_t part_index, i
        for part_index in range(part_count):
            part = parts[part_index]
            for i in range(part.miss_count):
                miss = part.misses[i]
                if miss.is_spelling:
                    part.codes[miss.code_index] = SPELLING_FLAG | self.spellings.add(text + miss.start, miss.length)
                else:
                    part.codes[miss.code_index] = self.words.add(text + miss.start, miss.length)

    cdef learn_spellings(self):
        """Step 3: have `normalize` turn the new spellings into words, and keep the ids of those."""
        cdef int64_t known_count = len(self.spelling_offsets) - 1
        cdef int64_t new_count = len(self.spellings) - known_count
        if new_count == 0:
            return
        data, offsets = self.spellings.to_arrays(known_count)
        cdef const uint8_t[::1] lines = self.normalize(data, offsets)

        new_words = np.empty(lines.shape[0], np.uint32)
        new_offsets = np.empty(new_count, np.int64)
        cdef uint32_t[::1] word_ids = new_words
        cdef int64_t[::1] line_ends = new_offsets
        cdef int64_t known_words = len(self.spelling_words)
        cdef int64_t word_count = 0
        cdef int64_t line_count = 0
        cdef int64_t word_start = 0
        cdef int64_t i
        for i in range(lines.shape[0]):
            if lines[i] != SPACE and lines[i] != NEWLINE:
                continue
            if i > word_start:
                word_ids[word_count] = self.add_word(&lines[word_start], i - word_start)
                word_count += 1
            word_start = i + 1
            if lines[i] == NEWLINE:
                if line_count < new_count:
                    line_ends[line_count] = known_words + word_count
                line_count += 1
        if line_count != new_count:
            raise RuntimeError(f"the normaliser gave {line_count} lines for {new_count} spellings")

        self.spelling_words = np.concatenate([self.spelling_words, new_words[:word_count]])
        self.spelling_offsets = np.concatenate([self.spelling_offsets, new_offsets])

    cdef uint32_t add_word(self, const uint8_t* word, int64_t length) except? 0:
        """The id of a word, new or not, or SKIPPED if it is too long."""
        if length > MAX_WORD_BYTES:
            return SKIPPED
        return self.words.add(word, length)

    cdef join_parts(self, const Part* parts, int64_t part_count):
        """Step 4: the ids of all the parts, with words in place of spellings, and `has_words` of `scan`."""
        cdef const uint32_t* spelling_words = uint32_data(self.spelling_words)
        cdef const int64_t* spelling_offsets = int64_data(self.spelling_offsets)
        cdef const uint32_t* codes
        cdef uint32_t code, spelling
        cdef int64_t part_index, code_count, i, j, first_word, word_stop, growth

        # The result has one place for each code, and spare ones for the spellings of several words.
        cdef int64_t places = 1
        for part_index in range(part_count):
            places += parts[part_index].code_count
        cdef int64_t spare = places // 8
        result = np.empty(places + spare, np.uint32)
        cdef uint32_t* ids = uint32_data(result)
        flag_array = np.empty(places, np.uint8)
        cdef uint8_t* has_words = uint8_data(flag_array)
        cdef int64_t end_count = 0

        ids[0] = BREAK if self.between_documents else 0  # stands for the id before this piece
        cdef int64_t id_count = 1
        for part_index in range(part_count):
            codes = parts[part_index].codes
            code_count = parts[part_index].code_count
            for i in range(code_count):
                code = codes[i]
                if code < SPELLING_FLAG:
                    ids[id_count] = code
                    id_count += 1
                elif code == BREAK:
                    has_words[end_count] = ids[id_count - 1] != BREAK
                    ids[id_count] = BREAK
                    id_count += has_words[end_count]
                    end_count += 1
                else:
                    spelling = code - SPELLING_FLAG
                    first_word = spelling_offsets[spelling]
                    word_stop = spelling_offsets[spelling + 1]
                    spare -= word_stop - first_word - 1
                    if spare < 0:
                        growth = len(result) - spare
                        result = np.concatenate([result, np.empty(growth, np.uint32)])
                        ids = uint32_data(result)
                        spare += growth
                    for j in range(first_word, word_stop):
                        if spelling_words[j] == SKIPPED:
                            self.skipped += 1
                        else:
                            ids[id_count] = spelling_words[j]
                            id_count += 1
        self.between_documents = ids[id_count - 1] == BREAK
        return result[1:id_count], flag_array[:end_count].astype(bool)

    cdef locate_words(self, const Part* parts, int64_t part_count, int64_t id_count):
        """For each of the ids that is no BREAK, where its run starts. The words of one spelling share a run."""
        cdef const uint32_t* spelling_words = uint32_data(self.spelling_words)
        cdef const int64_t* spelling_offsets = int64_data(self.spelling_offsets)
        result = np.empty(id_count + 1, np.uint32)
        cdef uint32_t* run_starts = uint32_data(result)
        cdef int64_t word_count = 0
        cdef int64_t part_index, i, j
        cdef uint32_t code, spelling
        cdef Part part
        for part_index in range(part_count):
            part = parts[part_index]
            for i in range(part.code_count):
                code = part.codes[i]
                if code < SPELLING_FLAG:
                    run_starts[word_count] = part.run_starts[i]
                    word_count += 1
                elif code != BREAK:
                    spelling = code - SPELLING_FLAG
                    for j in range(spelling_offsets[spelling], spelling_offsets[spelling + 1]):
                        run_starts[word_count] = part.run_starts[i]
                        word_count += spelling_words[j] != SKIPPED
        return result[:word_count]

    def encode_tokens(self, list documents):
        """(ids, has_words) of whole documents, each a list of strings that are its tokens as they stand."""
        token_count = sum(map(len, documents))
        result = np.empty(token_count + len(documents), np.uint32)
        cdef uint32_t* ids = uint32_data(result)
        flag_array = np.zeros(len(documents), np.uint8)
        cdef uint8_t* has_words = uint8_data(flag_array)
        cdef Py_ssize_t id_count = 0
        cdef Py_ssize_t index, start, batch_size
        cdef list document
        for index, document in enumerate(documents):
            for start in range(0, len(document), BATCH_RUNS):
                batch_size = min(BATCH_RUNS, len(document) - start)
                id_count += self.encode_batch(document, start, batch_size, ids + id_count)
            if id_count and ids[id_count - 1] != BREAK:
                has_words[index] = True
                ids[id_count] = BREAK
                id_count += 1
        return result[:id_count], flag_array.view(bool)

    cdef int64_t encode_batch(self, list tokens, int64_t start, int64_t count, uint32_t* ids) except -1:
        """Write the ids of `tokens[start:start + count]`, and return their number.

        An empty or overlong token gets no id. There are three passes, so that none waits for memory.
        """
        cdef uint8_t padded[BATCH_RUNS][PADDING]  # copies of the short words, which `key_of` reads beyond
        cdef const uint8_t* words[BATCH_RUNS]
        cdef Py_ssize_t lengths[BATCH_RUNS]
        cdef Key keys[BATCH_RUNS]
        cdef const Table* table = &self.words.table
        cdef int64_t id_count = 0
        cdef int64_t i, word_id

        for i in range(count):
            token = tokens[start + i]
            if not isinstance(token, str):
                raise ValueError(f"a token must be a string, not {token!r:.60}")
            words[i] = <uint8_t*>PyUnicode_AsUTF8AndSize(token, lengths + i)
            if lengths[i] <= INLINE_BYTES:
                memcpy(padded[i], words[i], lengths[i])
                words[i] = padded[i]

        for i in range(count):
            keys[i] = key_of(table, words[i], lengths[i])
            prefetch(table.slots + home_index(table, keys[i]))

        for i in range(count):
            if lengths[i] > MAX_WORD_BYTES:
                self.skipped += 1
            elif lengths[i] > 0:
                # The home is worked out again, since adding a word may have grown the table.
                word_id = id_in_slot(find_slot(table, keys[i], home_index(table, keys[i]), words[i], lengths[i]))
                if word_id < 0:
                    word_id = self.words.add(words[i], lengths[i])
                ids[id_count] = word_id
                id_count += 1
        return id_count
