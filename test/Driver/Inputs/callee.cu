__device__ int Offset = 2;
__device__ int scale(int Value) { return 10 * Value; }
__global__ void store(int *Out) { *Out = 7; }
