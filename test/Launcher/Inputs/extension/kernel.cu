// It includes none of torch's headers, which take long to compile.
__global__ void fill(int *Out) { *Out = 1; }
