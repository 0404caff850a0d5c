// A kernel launches one of its own source and one of another.
__global__ void store(int *Out);

struct Step {
  char Sign;
  double Size;
};

template <int Base> __global__ void child(short Scale, Step S, int *Out) {
  Out[threadIdx.x] = Base + S.Sign * Scale * int(S.Size) * int(threadIdx.x);
}

__global__ void parent(int *Out) {
  child<100><<<1, 2>>>(3, Step{1, 2.0}, Out);
  store<<<1, 1, 0, cudaStreamTailLaunch>>>(Out + 2);
}

int main() {
  int *Out = nullptr;
  if (cudaMallocManaged(&Out, 3 * sizeof(int)) != cudaSuccess)
    return 2;
  parent<<<1, 1>>>(Out);
  return cudaDeviceSynchronize() != cudaSuccess || Out[0] != 100 ||
         Out[1] != 106 || Out[2] != 7;
}
