// The GNN's messages, forward and backward. One warp takes WIDTH channels of one graph, a lane for each.
// The names in capitals come from `train feed layout`, but for COPIES.

#define LANE ((int)threadIdx.x)

constexpr int EFFECTS = 256, BIAS_ROWS = (SPANS + 1) * EFFECTS;
constexpr float TOP = float(MESSAGE_CEILING) / ONE;

// This lane's channel in rows of all channels.
__device__ inline long long at(long long row) { return (row * gridDim.y + blockIdx.y) * WIDTH + LANE; }
__device__ inline long long of_vertex(int vertex) { return at((long long)blockIdx.x * MAX_VERTICES + vertex); }

struct Edge {
    // The biases have a row for each span and own effect, and then one for each other effect.
    int from, to, own, other;

    __device__ Edge(unsigned words)
        : from(words % (1 << VERTEX_BITS)), to((words >> VERTEX_BITS) % (1 << VERTEX_BITS)),
          own((words >> 2 * VERTEX_BITS) % SPANS * EFFECTS + (words >> 16) % EFFECTS),
          other(SPANS * EFFECTS + (words >> 24)) {}
};

// Passes on each edge with its message before the clipped ReLU.
template <typename Visit>
__device__ inline void for_edges(const short* graphs, const float* offers, const float* biases, Visit visit) {
    const short* graph = graphs + (long long)blockIdx.x * GRAPH_WORDS;
    const unsigned* edges = (const unsigned*)(graph + EDGES_AT);
#pragma unroll 8
    for (int number = 0, count = graph[1]; number < count; number++) {
        Edge edge(__ldg(edges + number));
        float bias = __ldg(biases + at(edge.own)) + __ldg(biases + at(edge.other));
        visit(edge, __ldg(offers + of_vertex(edge.from)) + bias);
    }
}

extern "C" __global__ void forward(const short* graphs, const float* offers, const float* biases, float* heard) {
    __shared__ float sums[MAX_VERTICES][WIDTH];
    for (int vertex = 0; vertex < MAX_VERTICES; vertex++) sums[vertex][LANE] = 0.0f;
    for_edges(graphs, offers, biases, [&](Edge edge, float message) { sums[edge.to][LANE] += fminf(fmaxf(message, 0.0f), TOP); });
    for (int vertex = 0; vertex < MAX_VERTICES; vertex++) heard[of_vertex(vertex)] = sums[vertex][LANE];
}

// The biases' gradient has COPIES, or all warps would queue for the same few rows.
extern "C" __global__ void backward(const short* graphs, const float* offers, const float* biases,
                                    const float* by_heard, float* by_offers, float* by_biases) {
    __shared__ float sums[MAX_VERTICES][WIDTH];
    for (int vertex = 0; vertex < MAX_VERTICES; vertex++) sums[vertex][LANE] = 0.0f;
    int copy = blockIdx.x % COPIES * BIAS_ROWS;
    for_edges(graphs, offers, biases, [&](Edge edge, float message) {
        float by = __ldg(by_heard + of_vertex(edge.to));
        if (message > 0.0f && message < TOP) {
            sums[edge.from][LANE] += by;
            atomicAdd(by_biases + at(copy + edge.own), by);
            atomicAdd(by_biases + at(copy + edge.other), by);
        }
    });
    for (int vertex = 0; vertex < MAX_VERTICES; vertex++) by_offers[of_vertex(vertex)] = sums[vertex][LANE];
}
