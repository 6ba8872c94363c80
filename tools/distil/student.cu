// The engine's network in real numbers: its losses and their gradient, as in tools/train/src/fit/model.rs.
//
// One warp takes one frame. A row of weights has a number for each lane, so a `float` here is a whole
// row, and the two halves of the warp are the two halves of a row. The names in capitals come from
// `train feed layout`, but for SIDE and IS_SMOOTH.

#define ALL_LANES 0xffffffffu
#define LANE ((int)threadIdx.x)
#define EACH(at, count) _Pragma("unroll") for (int at = 0; at < count; at++)

static_assert(WIDTH == 32, "a row is a warp");
constexpr int HALF = WIDTH / 2, CELLS = SIDE * SIDE, LINES = 6 * SIDE - 2;
constexpr int TILE_ROOM = ((SIDE / 3) | 1) * ((SIDE / 3) | 1);
// A pattern's rows in the codebook, for each colour.
constexpr int CHANNELS = 0, SOURCES = 2, QUERIES = 4, PATTERN_ROWS = 6;
constexpr float TOP = float(CEILING) / ONE, LINE_TOP = float(LINE_CEILING) / ONE;
constexpr float PIVOT_TOP = float(PIVOT_CEILING) / ONE, REGION_TOP = 255.0f / REGION_STEPS;
// Most moves are too unlikely for their gradient to be worth its cost.
constexpr float NEGLIGIBLE = IS_SMOOTH ? 0.0f : 1e-5f;

__device__ inline float from_lane(float row, int lane) { return __shfl_sync(ALL_LANES, row, lane); }
__device__ inline float swap_halves(float row) { return __shfl_xor_sync(ALL_LANES, row, HALF); }
__device__ inline float clip(float x, float top) { return fminf(fmaxf(x, 0.0f), top); }

__device__ inline float total(float row) {
    EACH(bit, 5) row += __shfl_xor_sync(ALL_LANES, row, 1 << bit);
    return row;
}

__device__ inline float most(float row) {
    EACH(bit, 5) row = fmaxf(row, __shfl_xor_sync(ALL_LANES, row, 1 << bit));
    return row;
}

// The gradient before a clip, from its output and the gradient after it.
__device__ inline float where_unclipped(float output, float top, float gradient) {
    return output > 0.0f && output < top ? gradient : 0.0f;
}

// Rows of weights, and those of their gradient.
struct Rows {
    const float* weights;
    float* gradient;

    __device__ float at(int row, int column) const { return __ldg(weights + row * WIDTH + column); }
    __device__ float operator[](int row) const { return at(row, LANE); }
    __device__ void learn(int row, float by) const { learn_at(row, LANE, by); }

    __device__ void learn_at(int row, int column, float by) const {
        if (by != 0.0f) atomicAdd(gradient + row * WIDTH + column, by);
    }

    // The dense layer that starts at row `layer`.
    __device__ float apply(int layer, float input) const {
        float output = 0.0f;
        EACH(unit, WIDTH) output += from_lane(input, unit) * (*this)[layer + unit];
        return output;
    }

    // Learns that layer, and gives the gradient of its input.
    __device__ float apply_back(int layer, float input, float by_output) const {
        const float4* own = (const float4*)(weights + (layer + LANE) * WIDTH);
        float by_input = 0.0f;
        EACH(four, WIDTH / 4) {
            float4 w = __ldg(own + four);
            by_input += w.x * from_lane(by_output, 4 * four) + w.y * from_lane(by_output, 4 * four + 1);
            by_input += w.z * from_lane(by_output, 4 * four + 2) + w.w * from_lane(by_output, 4 * four + 3);
        }
        EACH(unit, WIDTH) learn(layer + unit, from_lane(input, unit) * by_output);
        return by_input;
    }
};

// Each half of the warp takes two of a cell's four lines, and always the same ones. So no lane reads
// what another has written to the line sums or the tiles.
struct Cell {
    int flags, tile, patterns[4], own_patterns[2], own_lines[2];

    __device__ Cell(const short* frame, int number, int across) {
        const short* words = frame + CELLS_AT + CELL_WORDS * number;
        int x = number % SIDE, y = number / SIDE;
        bool upper = LANE >= HALF;
        flags = (unsigned short)words[4];
        tile = frame[TILES_AT + x] + across * frame[TILES_AT + y];
        EACH(at, 4) patterns[at] = PATTERN_ROWS * words[at];
        EACH(at, 2) own_patterns[at] = upper ? patterns[2 * at + 1] : patterns[2 * at];
        own_lines[0] = upper ? SIDE + x : y;
        own_lines[1] = upper ? 4 * SIDE - 1 + x + y : 3 * SIDE - 1 + x - y;
    }

    __device__ int proximity(int move) const {
        return flags >> (PROXIMITY_SHIFT + PROXIMITY_BITS * move) & (WIDTH - 1);
    }
};

// Each has the sums, and then their gradient.
struct Shared {
    float tiles[2][TILE_ROOM][WIDTH], lines[2][LINES][HALF];
    // Each move's logit, and then the loss's gradient along it.
    float moves[CELLS];
};

// What a student is to learn of one frame.
struct Aim {
    float value, searched, value_weight, policy_weight;
};

// Pairs are the mover's, then the opponent's.
struct Pass {
    const short* frame;
    Rows head, codebook;
    Shared& shared;
    int mover, defending, across;
    float accumulator[2], defences[2], move_weights[2], line_weights, regions, pivots, first, second;

    __device__ bool has(int cell, int flag) const {
        return frame[CELLS_AT + CELL_WORDS * cell + 4] & flag;
    }

    __device__ float channels(const Cell& cell, int side) const {
        float sum = 0.0f;
        EACH(at, 4) sum += codebook[cell.patterns[at] + CHANNELS + (mover ^ side)];
        return clip(sum, TOP);
    }

    // What a hot cell adds to one of this half's lines.
    __device__ float gain(const Cell& cell, int own) const {
        float sum = codebook.at(cell.own_patterns[own] + SOURCES + mover, HALF + LANE % HALF);
        EACH(at, 4) sum += codebook.at(cell.patterns[at] + SOURCES + mover, LANE % HALF);
        return clip(sum, LINE_TOP);
    }

    __device__ int query_column() const { return defending * HALF + LANE % HALF; }

    __device__ float query(const Cell& cell, int own) const {
        return codebook.at(cell.own_patterns[own] + QUERIES + mover, query_column());
    }

    __device__ float& line(int which, const Cell& cell, int own) const {
        return shared.lines[which][cell.own_lines[own]][LANE % HALF];
    }

    __device__ void sum_cells() {
        for (int at = LANE; at < sizeof(Shared) / sizeof(float); at += WIDTH) ((float*)&shared)[at] = 0.0f;
        __syncwarp();
        for (int number = 0; number < CELLS; number++) {
            if (!has(number, FLAG_MATTERS)) continue;
            Cell cell(frame, number, across);
            float both[2] = {channels(cell, 0), channels(cell, 1)};
            EACH(side, 2) accumulator[side] += both[side] / ACCUMULATOR_DIVISOR;
            if (cell.flags & FLAG_DEFENCE) EACH(side, 2) defences[side] += both[side] / FORCING_DIVISOR;
            float other = swap_halves(both[1]);
            shared.tiles[0][cell.tile][LANE] += LANE < HALF ? both[0] : other;
            if (cell.flags & FLAG_HOT) EACH(own, 2) line(0, cell, own) += gain(cell, own);
        }
    }

    // Passes on the first tile of each region that is not empty, with its sums and its units.
    template <typename Visit> __device__ void for_regions(Visit visit) const {
        for (int region = 0; region < (across - 1) * (across - 1); region++) {
            int tile = region + region / (across - 1);
            float sums = 0.0f;
            EACH(corner, 4) sums += shared.tiles[0][tile + corner % 2 + corner / 2 * across][LANE];
            if (!__any_sync(ALL_LANES, sums > 0.0f)) continue;
            sums = clip(IS_SMOOTH ? sums : rintf(sums * REGION_STEPS) / REGION_STEPS, REGION_TOP);
            visit(tile, sums, fmaxf(head[REGION_BIAS] + head.apply(REGION, sums), 0.0f));
        }
    }

    // Passes on the range of each pivot's words in the frame, and its units.
    template <typename Visit> __device__ void for_pivots(Visit visit) const {
        for (int at = PIVOTS_AT, end = at + frame[FIELD_PIVOT_WORDS]; at < end;) {
            int start = at;
            float sum = 0.0f;
            do sum += head[PIVOTS + frame[at++] % NEW_PIVOT];
            while (at < end && frame[at] < NEW_PIVOT);
            visit(start, at, clip(sum, PIVOT_TOP));
        }
    }

    __device__ void forward() {
        sum_cells();
        float idle = fmaxf(head[REGION_BIAS], 0.0f);
        for_regions([&](int, float, float units) { regions += (units - idle) / REGION_DIVISOR; });
        for_pivots([&](int, int, float units) { pivots += units / FORCING_DIVISOR; });
        first = head[THREATS + frame[FIELD_THREATS]];
        first += head.apply(REGION_FIRST, regions) + head.apply(PIVOT_FIRST, pivots);
        EACH(side, 2) {
            first += head.apply(FIRST + side * WIDTH, accumulator[side]);
            if (defending) first += head.apply(DEFENCE_FIRST + side * WIDTH, defences[side]);
        }
        first = fmaxf(first, 0.0f);
        second = fmaxf(head[SECOND_BIAS] + head.apply(SECOND, first), 0.0f);

        EACH(side, 2) {
            move_weights[side] = head[POLICY + 2 * defending + side];
            move_weights[side] += head.apply(CONTEXT + side * WIDTH, first);
        }
        line_weights = from_lane(head[LINE_POLICY] + head.apply(LINE_CONTEXT, first), query_column());
        for (int number = 0; number < CELLS; number++) {
            if (!has(number, FLAG_CHOICE)) continue;
            Cell cell(frame, number, across);
            float terms = 0.0f;
            EACH(at, 2) {
                if (cell.flags & FLAG_MATTERS) terms += channels(cell, at) * move_weights[at];
                terms += query(cell, at) * line(0, cell, at) * line_weights;
                if (LANE == cell.proximity(at)) terms += head[PROXIMITY + 2 * defending + at];
            }
            terms = total(terms);
            if (LANE == number % WIDTH) shared.moves[number] = terms;
        }
    }

    // Gives the policy's loss, and turns the moves' logits into their gradients.
    __device__ float judge_moves(const float* target, float weight) {
        auto for_choices = [&](auto visit) {
            for (int number = LANE; number < CELLS; number += WIDTH)
                if (has(number, FLAG_CHOICE)) visit(shared.moves[number], target[number]);
        };
        float best = -1e9f, odds = 0.0f, loss = 0.0f;
        for_choices([&](float logit, float) { best = fmaxf(best, logit); });
        best = most(best);
        for_choices([&](float logit, float) { odds += expf(logit - best); });
        float scale = best + logf(total(odds));
        for_choices([&](float& logit, float share) {
            loss += share * (scale - logit);
            logit = weight * (expf(logit - scale) - share);
        });
        __syncwarp();
        return weight * total(loss);
    }

    // Takes the moves' gradients back to the queries and the lines, and gives the first layer's share.
    __device__ float moves_backward() {
        float by_move_weights[2] = {}, by_proximity[2] = {}, by_line_weights = 0.0f;
        for (int number = 0; number < CELLS; number++) {
            float by_move = shared.moves[number];
            if (fabsf(by_move) <= NEGLIGIBLE) continue;
            Cell cell(frame, number, across);
            EACH(at, 2) {
                by_move_weights[at] += by_move * channels(cell, at);
                if (LANE == cell.proximity(at)) by_proximity[at] += by_move;
                float asked = by_move * query(cell, at), sums = line(0, cell, at);
                by_line_weights += asked * sums;
                line(1, cell, at) += asked * line_weights;
                int row = cell.own_patterns[at] + QUERIES + mover;
                codebook.learn_at(row, query_column(), by_move * line_weights * sums);
            }
        }
        by_line_weights += swap_halves(by_line_weights);
        if (LANE / HALF != defending) by_line_weights = 0.0f;
        head.learn(LINE_POLICY, by_line_weights);
        float by_first = head.apply_back(LINE_CONTEXT, first, by_line_weights);
        EACH(at, 2) {
            head.learn(PROXIMITY + 2 * defending + at, by_proximity[at]);
            head.learn(POLICY + 2 * defending + at, by_move_weights[at]);
            by_first += head.apply_back(CONTEXT + at * WIDTH, first, by_move_weights[at]);
        }
        return by_first;
    }

    // From the gradient of the first layer's sums.
    __device__ void backward(float by_first) {
        head.learn(THREATS + frame[FIELD_THREATS], by_first);
        float by_pivots = head.apply_back(PIVOT_FIRST, pivots, by_first) / FORCING_DIVISOR;
        for_pivots([&](int start, int end, float units) {
            float by_sum = where_unclipped(units, PIVOT_TOP, by_pivots);
            for (int at = start; at < end; at++) head.learn(PIVOTS + frame[at] % NEW_PIVOT, by_sum);
        });

        float by_regions = head.apply_back(REGION_FIRST, regions, by_first) / REGION_DIVISOR;
        float by_bias = 0.0f, by_idle = head[REGION_BIAS] > 0.0f ? by_regions : 0.0f;
        for_regions([&](int tile, float sums, float units) {
            float by_units = units > 0.0f ? by_regions : 0.0f;
            by_bias += by_units - by_idle;
            float by_sums = head.apply_back(REGION, sums, by_units);
            if (sums < REGION_TOP)
                EACH(corner, 4) shared.tiles[1][tile + corner % 2 + corner / 2 * across][LANE] += by_sums;
        });
        head.learn(REGION_BIAS, by_bias);

        float by_cell[2], by_defence[2] = {};
        EACH(side, 2) {
            by_cell[side] = head.apply_back(FIRST + side * WIDTH, accumulator[side], by_first);
            if (defending)
                by_defence[side] = head.apply_back(DEFENCE_FIRST + side * WIDTH, defences[side], by_first);
        }
        for (int number = 0; number < CELLS; number++) {
            if (!has(number, FLAG_MATTERS)) continue;
            Cell cell(frame, number, across);
            float by_tile[2] = {shared.tiles[1][cell.tile][LANE]};
            by_tile[1] = swap_halves(by_tile[0]);
            EACH(side, 2) {
                float by = by_cell[side] / ACCUMULATOR_DIVISOR + shared.moves[number] * move_weights[side];
                if (LANE < HALF) by += by_tile[side];
                if (cell.flags & FLAG_DEFENCE) by += by_defence[side] / FORCING_DIVISOR;
                by = where_unclipped(channels(cell, side), TOP, by);
                EACH(at, 4) codebook.learn(cell.patterns[at] + CHANNELS + (mover ^ side), by);
            }
            if (cell.flags & FLAG_HOT) sources_backward(cell);
        }
    }

    __device__ void sources_backward(const Cell& cell) {
        float by_gates[2];
        EACH(own, 2) by_gates[own] = where_unclipped(gain(cell, own), LINE_TOP, line(1, cell, own));
        float by_cross = by_gates[0] + by_gates[1];
        by_cross += swap_halves(by_cross);
        EACH(own, 2) {
            int row = cell.own_patterns[own] + SOURCES + mover;
            codebook.learn_at(row, LANE % HALF, by_cross);
            codebook.learn_at(row, HALF + LANE % HALF, by_gates[own]);
        }
    }
};

// Gives each frame's logits, and its weighted losses for its value, its moves and its swings. The gradient is that of
// their sum, with the value's counted `value_weight` times and the swings' SWING_WEIGHT times.
extern "C" __global__ void __launch_bounds__(WIDTH)
learn(const short* frames, const Aim* aims, const float* policies, const float* weights, float* by_weights,
      const float* codebook, float* by_codebook, float* losses, float* forecasts, float* moves, float value_weight) {
    __shared__ Shared shared;
    const short* frame = frames + (long long)blockIdx.x * (CELLS_AT + CELL_WORDS * CELLS);
    const Aim aim = aims[blockIdx.x];
    int model = frame[FIELD_MODEL] * MODEL_ROWS * WIDTH;
    int rule = frame[FIELD_RULE] * PATTERNS * PATTERN_ROWS * WIDTH;
    Rows head{weights + model, by_weights + model};
    Pass pass{frame, head, {codebook + rule, by_codebook + rule}, shared, frame[FIELD_MOVER],
              frame[FIELD_DEFENDING], frame[TILES_AT + frame[FIELD_SIZE] - 1] + 1};
    pass.forward();
    for (int number = LANE; number < CELLS; number += WIDTH)
        moves[(long long)blockIdx.x * CELLS + number] = pass.has(number, FLAG_CHOICE) ? shared.moves[number] : -1e4f;

    float policy_loss = pass.judge_moves(policies + (long long)blockIdx.x * CELLS, aim.policy_weight);
    float logit = total(pass.second * head[OUTPUT]);
    float value_loss = fmaxf(logit, 0.0f) - logit * aim.value + log1pf(expf(-fabsf(logit)));
    float by_logit = value_weight * aim.value_weight * (1.0f / (1.0f + expf(-logit)) - aim.value);
    float swing_loss = 0.0f, by_first = 0.0f, by_second = 0.0f;
    // The fall, then the rise.
    EACH(swing, 2) {
        int row = SWINGS + 2 * swing;
        float sign = swing == 0 ? 1.0f : -1.0f;
        float spare = total(pass.first * head[row] + pass.second * head[row + 1]) + head.at(SWING_BIAS, swing);
        if (LANE == 0) forecasts[3 * blockIdx.x + 1 + swing] = spare;
        spare += sign * (aim.searched - logit);
        float slope = spare < 0.0f ? SWING_TAIL - 1.0f : SWING_TAIL;
        float by_swing = SWING_WEIGHT * aim.value_weight * slope;
        swing_loss += slope * spare;
        by_logit -= sign * by_swing;
        by_first += by_swing * head[row];
        by_second += by_swing * head[row + 1];
        head.learn(row, by_swing * pass.first);
        head.learn(row + 1, by_swing * pass.second);
        head.learn(SWING_BIAS, LANE == swing ? by_swing : 0.0f);
    }
    if (LANE == 0) {
        forecasts[3 * blockIdx.x] = logit;
        float* own = losses + 3 * blockIdx.x;
        own[0] = aim.value_weight * value_loss, own[1] = policy_loss, own[2] = aim.value_weight * swing_loss;
    }

    head.learn(OUTPUT, by_logit * pass.second);
    by_second = pass.second > 0.0f ? by_second + by_logit * head[OUTPUT] : 0.0f;
    head.learn(SECOND_BIAS, by_second);
    by_first += head.apply_back(SECOND, pass.first, by_second) + pass.moves_backward();
    pass.backward(pass.first > 0.0f ? by_first : 0.0f);
}

// Adds a row of `sources` times its scale to a row of `sums`, for each link. A warp takes one link.
extern "C" __global__ void add_rows(float* sums, const int* to, const float* sources, const int* from,
                                    const float* scales, int count) {
    int link = blockIdx.x * blockDim.y + threadIdx.y;
    if (link >= count) return;
    float term = scales[link] * sources[from[link] * WIDTH + LANE];
    if (term != 0.0f) atomicAdd(sums + to[link] * WIDTH + LANE, term);
}
