#ifndef KERNEL
#define KERNEL fill
#endif

__global__ void KERNEL(int *Out) { *Out = 1; }
