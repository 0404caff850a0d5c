// Compiled twice, with other values of VALUE. Both copies of each static
// entity must survive the link.
#define JOIN(A, B) A##B
#define NAMED(A, B) JOIN(A, B)

static __device__ int Value = VALUE;
static __global__ void fetch(int *Out) { *Out = Value++; }
namespace {
__global__ void add(int *Out) { *Out += VALUE; }
} // namespace

void NAMED(run, VALUE)(int *Out) {
  fetch<<<1, 1>>>(Out);
  add<<<1, 1>>>(Out);
}

#if VALUE == 1
void run2(int *Out);

int main() {
  int *Out = nullptr;
  if (cudaMallocManaged(&Out, 2 * sizeof(int)) != cudaSuccess)
    return 2;
  run1(Out);
  run2(Out + 1);
  return cudaDeviceSynchronize() != cudaSuccess || Out[0] != 2 || Out[1] != 4;
}
#endif
