# The training loop of word2vec: subsample a piece of the text, cut windows from it, and take a step for each.

cdef enum:
    LOSS_INTERVAL = 16  # the loss needs a logarithm, so it is taken on only one token in this many
    THREAD_GAP = 32  # unused numbers between the buffers of two threads, which must not share a cache line


cdef struct Job:
    int64_t start, stop  # the places of its tokens; their windows reach beyond both
    uint64_t seed  # the same for all jobs of an epoch
    float rate  # the learning rate at the start
    float rate_drop  # by how much it falls until the stop


cdef struct Sample:
    # The tokens that survive subsampling. The job's own are tokens[0:count], and their context is
    # tokens[first:end], where `first` may be negative. tokens[end] is BREAK.
    uint32_t* tokens
    int64_t first, count, end


cdef inline bint survives(const Model* model, const uint32_t* ids, int64_t place, uint64_t seed) noexcept nogil:
    """Whether subsampling keeps a token. It is a hash of the place, so two jobs agree about their common edge."""
    # All left-out words share the entry after the vocabulary, and BREAK has the next.
    cdef int64_t entry = min(<int64_t>ids[place], model.vocabulary_size) + (ids[place] == BREAK)
    return <uint32_t>mix(seed + place) < model.keep_chances[entry]


cdef inline Sample subsample(const Model* model, const uint32_t* ids, Job job, uint32_t* room) noexcept nogil:
    """The surviving tokens of a job, with up to a window more on each side from the same documents."""
    cdef uint32_t* tokens = room + model.window
    cdef int64_t first = 0
    cdef int64_t place = job.start - 1
    while -first < model.window and ids[place] != BREAK:
        if survives(model, ids, place, job.seed):
            first -= 1
            tokens[first] = ids[place]
        place -= 1

    # Every token is written, and the next overwrites it unless it survives. A branch would be unpredictable.
    cdef int64_t count = 0
    for place in range(job.start, job.stop):
        tokens[count] = ids[place]
        count += survives(model, ids, place, job.seed)

    cdef int64_t end = count
    place = job.stop
    while end < count + model.window and ids[place - 1] != BREAK:
        tokens[end] = ids[place]
        end += survives(model, ids, place, job.seed)
        place += 1
    tokens[end] = BREAK
    return Sample(tokens=tokens, first=first, count=count, end=end)


cdef inline void draw_targets(const Model* model, Worker* worker, uint32_t word, uint32_t* targets) noexcept nogil:
    """Write a word and then its negatives to `targets`, and prefetch their output rows."""
    cdef int64_t j
    targets[0] = 0 if word == BREAK else word  # BREAK has no row, and is never trained on
    for j in range(1, model.negative + 1):
        targets[j] = alias_draw(model.noise, model.vocabulary_size, &worker.random_state)
    for j in range(model.negative + 1):
        prefetch_row(model.output_rows + targets[j] * model.stride, model.stride)


cdef void train_job(const Model* model, Worker* worker, const uint32_t* ids, Job job) noexcept nogil:
    cdef Sample sample = subsample(model, ids, job, worker.tokens)
    cdef const uint32_t* tokens = sample.tokens
    cdef int64_t document_start = sample.first
    cdef int64_t document_end = 0  # the place of its BREAK
    cdef int64_t prefetch_distance = model.window + 2  # a token that will soon enter a window
    cdef int64_t i, reach, left, right
    cdef uint32_t upcoming
    cdef Window window
    cdef float rate
    cdef bint with_loss

    # Targets are drawn one token ahead, which gives their rows time to arrive in the cache.
    cdef uint32_t* targets = worker.targets
    cdef uint32_t* next_targets = worker.targets + model.negative + 1
    worker.random_state = mix(job.seed ^ mix(job.start))
    draw_targets(model, worker, tokens[0], next_targets)

    for i in range(sample.count):
        targets, next_targets = next_targets, targets
        draw_targets(model, worker, tokens[i + 1], next_targets)
        upcoming = tokens[min(i + prefetch_distance, sample.end)]
        if upcoming != BREAK:
            prefetch_row(model.input_rows + upcoming * model.stride, model.stride)

        if tokens[i] == BREAK:
            document_start = i + 1
            continue
        while document_end < i or tokens[document_end] != BREAK:
            document_end += 1

        reach = 1 + random_below(draw(&worker.random_state), model.window)
        left = min(reach, i - document_start)
        right = min(reach, document_end - i - 1)
        if left + right == 0:
            continue
        window = Window(tokens=tokens + i - left, size=left + 1 + right, centre=left)
        rate = job.rate - job.rate_drop * i / sample.count
        with_loss = worker.loss_terms == 0 or i % LOSS_INTERVAL == 0
        train_window(model, worker, window, targets, rate, with_loss)


cdef class Word2Vec:
    """Trains two matrices from `aligned_zeros` in place. Threads update the shared rows without locks.

    `keep_chances` is as in `Model`, `noise` is from `alias_table`, and a job is `job_size` tokens.
    """

    cdef Model model
    cdef tuple arrays  # that `model` points into
    cdef int64_t job_size

    def __init__(self, input_rows, output_rows, *, keep_chances, noise, window, negative, cbow, job_size):
        self.arrays = (input_rows, output_rows, keep_chances, noise)
        self.job_size = job_size
        self.model = Model(
            input_rows=float_data(input_rows.reshape(-1)),
            output_rows=float_data(output_rows.reshape(-1)),
            vocabulary_size=len(input_rows),
            stride=input_rows.shape[1],
            window=window,
            negative=negative,
            cbow=cbow,
            keep_chances=int64_data(keep_chances),
            noise=<AliasBucket*>uint32_data(noise),
        )

    def train(self, id_array, const int64_t[::1] starts, const double[::1] rates, uint64_t seed, int threads):
        """Train on the jobs at `starts`, and give the summed loss and the number of its terms.

        During job i the learning rate falls from `rates[i]` to `rates[i + 1]`.
        """
        cdef const Model* model = &self.model
        cdef const uint32_t* ids = uint32_data(id_array)
        cdef int64_t id_count = len(id_array)

        cdef int64_t token_room = self.job_size + 2 * model.window + 1
        cdef int64_t target_room = 2 * (model.negative + 1)
        cdef uint32_t[:, ::1] tokens = np.empty((threads, token_room + THREAD_GAP), np.uint32)
        cdef uint32_t[:, ::1] targets = np.empty((threads, target_room + THREAD_GAP), np.uint32)
        cdef float[:, ::1] scratch = aligned_zeros(threads, SCRATCH_ROWS * model.stride + THREAD_GAP)

        cdef double loss = 0
        cdef double loss_terms = 0
        cdef Worker worker
        cdef Job job
        cdef int64_t i, thread
        for i in prange(starts.shape[0], nogil=True, num_threads=threads, schedule="dynamic"):
            thread = threadid()
            worker = new_worker(&tokens[thread, 0], &targets[thread, 0], &scratch[thread, 0], model.stride)
            job = Job(
                start=starts[i],
                stop=min(starts[i] + self.job_size, id_count),
                seed=seed,
                rate=rates[i],
                rate_drop=rates[i] - rates[i + 1],
            )
            train_job(model, &worker, ids, job)
            loss += worker.loss
            loss_terms += worker.loss_terms
        return loss, loss_terms

    def step(self, const uint32_t[::1] tokens, int64_t centre, const uint32_t[::1] targets, float rate):
        """Train on one window with given targets, and give the loss. This lets a test check the arithmetic."""
        cdef float[:, ::1] scratch = aligned_zeros(SCRATCH_ROWS, self.model.stride)
        cdef Worker worker = new_worker(NULL, NULL, &scratch[0, 0], self.model.stride)
        cdef Window window = Window(tokens=&tokens[0], size=tokens.shape[0], centre=centre)
        train_window(&self.model, &worker, window, &targets[0], rate, with_loss=True)
        return worker.loss
