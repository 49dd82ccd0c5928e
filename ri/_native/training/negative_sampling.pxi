# One step of skip-gram or CBOW with negative sampling.
#
# The words of a window share their negatives (Ji and others 2016). That turns many dot products into
# a block, a small matrix product of input rows and output rows, which stays in registers.

cdef enum:
    BLOCK_INPUTS = 16  # at most
    BLOCK_OUTPUTS = 6  # with their changes they fill twelve registers
    SCORE_WIDTH = 8  # an input's scores are padded to this, so that the compiler vectorises the sigmoid
    SOFTPLUS_LINEAR_FROM = 30  # beyond it, log(1 + exp(x)) is x to the precision of a float
    SCRATCH_ROWS = 3  # of a `Worker`


cdef struct Model:
    # What all threads share. They update the rows without locks.
    float* input_rows
    float* output_rows
    int64_t vocabulary_size
    int64_t stride  # floats in a row
    int64_t window
    int64_t negative
    bint cbow
    const int64_t* keep_chances  # out of 2^32: of each word, then of all left-out words, then of BREAK
    const AliasBucket* noise


cdef struct Worker:
    # What a thread has to itself during one job.
    uint64_t random_state
    uint32_t* tokens  # room for those that survive subsampling
    uint32_t* targets  # room for two lists of targets: a true word and then its negatives
    float* mean  # CBOW's hidden layer
    float* mean_change
    float* zero_row  # stands in for the outputs that a block lacks
    double loss
    double loss_terms  # the predictions that `loss` is the sum of


cdef inline Worker new_worker(uint32_t* tokens, uint32_t* targets, float* scratch, int64_t stride) noexcept nogil:
    """`scratch` is SCRATCH_ROWS rows, of which the last must be zeros."""
    return Worker(
        random_state=0,
        tokens=tokens,
        targets=targets,
        mean=scratch,
        mean_change=scratch + stride,
        zero_row=scratch + 2 * stride,
        loss=0,
        loss_terms=0,
    )


cdef inline float sigmoid(float x) noexcept nogil:
    """1 / (1 + exp(-x)), with exp(-x) as the 32nd power of a short series, which the compiler can vectorise."""
    cdef float limit = 16  # the series is good only near 0, and the sigmoid is flat beyond this
    x = x if x < limit else limit
    x = x if x > -limit else -limit
    cdef float t = x * <float>(-1.0 / 32)
    cdef float power = <float>1 + t * (<float>1 + t * (<float>0.5 + t * (<float>(1.0 / 6) + t * <float>(1.0 / 24))))
    power = power * power  # exp(-x / 16)
    power = power * power
    power = power * power
    power = power * power  # exp(-x / 2)
    return <float>1 / (<float>1 + power * power)


cdef inline double softplus(float x) noexcept nogil:
    if x > SOFTPLUS_LINEAR_FROM:
        return x
    return log1p(expf(x))


cdef inline void score_block(
    float** inputs, int64_t input_count, float** outputs, int64_t stride, float* scores
) noexcept nogil:
    """Write the dot product of input i and output j to `scores[SCORE_WIDTH * i + j]`."""
    cdef vec sums[BLOCK_OUTPUTS]
    cdef vec input_part
    cdef int64_t i, j, part
    for i in range(input_count):
        for j in range(BLOCK_OUTPUTS):
            sums[j] = splat(0)
        for part in range(stride // WIDTH):
            input_part = load(inputs[i] + part * WIDTH)
            for j in range(BLOCK_OUTPUTS):
                sums[j] += input_part * load(outputs[j] + part * WIDTH)
        for j in range(BLOCK_OUTPUTS):
            scores[SCORE_WIDTH * i + j] = lane_sum(sums[j])
        for j in range(BLOCK_OUTPUTS, SCORE_WIDTH):
            scores[SCORE_WIDTH * i + j] = 0


cdef inline void add_logistic_loss(
    const float* scores, int64_t input_count, const float* labels, const float* rates, double* loss
) noexcept nogil:
    cdef float score
    cdef int64_t i, j
    for i in range(input_count):
        for j in range(BLOCK_OUTPUTS):
            if rates[j] != 0:
                score = scores[SCORE_WIDTH * i + j]
                loss[0] += softplus(-score if labels[j] else score)


cdef inline void scores_to_gradients(
    float* scores, int64_t input_count, const float* labels, const float* rates
) noexcept nogil:
    """Replace each score by the gradient of its log-likelihood, times the learning rate."""
    cdef int64_t i, j
    for i in range(input_count):
        for j in range(SCORE_WIDTH):
            scores[SCORE_WIDTH * i + j] = (labels[j] - sigmoid(scores[SCORE_WIDTH * i + j])) * rates[j]


cdef inline void apply_gradients(
    const float* gradients, float** inputs, float** input_changes, int64_t input_count, float** outputs, int64_t stride
) noexcept nogil:
    """Update the outputs, and add each input's change to its row of `input_changes`."""
    cdef vec output_parts[BLOCK_OUTPUTS]
    cdef vec output_changes[BLOCK_OUTPUTS]
    cdef vec input_part, input_change, gradient
    cdef int64_t i, j, part
    for part in range(stride // WIDTH):
        for j in range(BLOCK_OUTPUTS):
            output_parts[j] = load(outputs[j] + part * WIDTH)
            output_changes[j] = splat(0)
        for i in range(input_count):
            input_part = load(inputs[i] + part * WIDTH)
            input_change = load(input_changes[i] + part * WIDTH)
            for j in range(BLOCK_OUTPUTS):
                gradient = splat(gradients[SCORE_WIDTH * i + j])
                input_change += gradient * output_parts[j]
                output_changes[j] += gradient * input_part
            store(input_changes[i] + part * WIDTH, input_change)
        # Each output is loaded afresh, since two negatives may be the same word.
        for j in range(BLOCK_OUTPUTS):
            store(outputs[j] + part * WIDTH, load(outputs[j] + part * WIDTH) + output_changes[j])


cdef inline void negative_sampling_step(
    const Model* model,
    Worker* worker,
    float** inputs,
    float** input_changes,
    int64_t input_count,
    const uint32_t* targets,
    float rate,
    bint with_loss,
) noexcept nogil:
    """Move the inputs towards the true word, `targets[0]`, and away from the negatives after it.

    To update the inputs in place, pass them as `input_changes` too.
    """
    cdef float* outputs[BLOCK_OUTPUTS]
    cdef float labels[SCORE_WIDTH]  # 1 for the true word
    cdef float rates[SCORE_WIDTH]  # 0 for an output that is not to count
    cdef float scores[BLOCK_INPUTS * SCORE_WIDTH]
    cdef int64_t stride = model.stride
    cdef int64_t block, j, target
    for j in range(SCORE_WIDTH):
        labels[j] = 0
        rates[j] = 0
    for block in range(model.negative // BLOCK_OUTPUTS + 1):
        labels[0] = 1 if block == 0 else 0
        for j in range(BLOCK_OUTPUTS):
            target = block * BLOCK_OUTPUTS + j
            # A negative that happens to be the true word is skipped.
            if target == 0 or (target <= model.negative and targets[target] != targets[0]):
                outputs[j] = model.output_rows + targets[target] * stride
                rates[j] = rate
            else:
                outputs[j] = worker.zero_row
                rates[j] = 0
        score_block(inputs, input_count, outputs, stride, scores)
        if with_loss:
            add_logistic_loss(scores, input_count, labels, rates, &worker.loss)
        scores_to_gradients(scores, input_count, labels, rates)
        apply_gradients(scores, inputs, input_changes, input_count, outputs, stride)
    if with_loss:
        worker.loss_terms += input_count


cdef struct Window:
    const uint32_t* tokens
    int64_t size
    int64_t centre  # the place of the word to predict; the other `size - 1` are its context


cdef inline float* context_row(const Model* model, Window window, int64_t i) noexcept nogil:
    """The input row of the window's i-th word, not counting its centre."""
    cdef int64_t place = i if i < window.centre else i + 1
    return model.input_rows + window.tokens[place] * model.stride


cdef inline void skip_gram_step(
    const Model* model, Worker* worker, Window window, const uint32_t* targets, float rate, bint with_loss
) noexcept nogil:
    """Each context word predicts the centre."""
    cdef float* rows[BLOCK_INPUTS]
    cdef int64_t context_size = window.size - 1
    cdef int64_t first = 0
    cdef int64_t i, count
    while first < context_size:
        count = min(context_size - first, <int64_t>BLOCK_INPUTS)
        for i in range(count):
            rows[i] = context_row(model, window, first + i)
        negative_sampling_step(model, worker, rows, rows, count, targets, rate, with_loss)
        first += count


cdef inline void cbow_step(
    const Model* model, Worker* worker, Window window, const uint32_t* targets, float rate, bint with_loss
) noexcept nogil:
    """The mean of the context words predicts the centre, and each of them takes the mean's whole change."""
    cdef float* mean = worker.mean
    cdef float* change = worker.mean_change
    cdef int64_t context_size = window.size - 1
    cdef int64_t parts = model.stride // WIDTH
    cdef vec share = splat(<float>1 / context_size)
    cdef float* row
    cdef int64_t i, part
    for part in range(parts):
        store(mean + part * WIDTH, splat(0))
        store(change + part * WIDTH, splat(0))
    for i in range(context_size):
        row = context_row(model, window, i)
        for part in range(parts):
            store(mean + part * WIDTH, load(mean + part * WIDTH) + share * load(row + part * WIDTH))
    negative_sampling_step(model, worker, &mean, &change, 1, targets, rate, with_loss)
    for i in range(context_size):
        row = context_row(model, window, i)
        for part in range(parts):
            store(row + part * WIDTH, load(row + part * WIDTH) + load(change + part * WIDTH))


cdef inline void train_window(
    const Model* model, Worker* worker, Window window, const uint32_t* targets, float rate, bint with_loss
) noexcept nogil:
    if model.cbow:
        cbow_step(model, worker, window, targets, rate, with_loss)
    else:
        skip_gram_step(model, worker, window, targets, rate, with_loss)
