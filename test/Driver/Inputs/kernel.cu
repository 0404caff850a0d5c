__global__ void fill(int *Out) { *Out = 42; }
int main() { return 0; }
