// Kernels that get their arrays from structs, tables and helper functions.

#include "speed.h"
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int Size = 1 << 24;

struct Particles {
  float *X, *Y, *Z, *SpeedX, *SpeedY, *SpeedZ;
  int Count;
};

__global__ void advance(Particles All, float Step) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < All.Count;
       I += gridDim.x * blockDim.x) {
    All.X[I] += Step * All.SpeedX[I];
    All.Y[I] += Step * All.SpeedY[I];
    All.Z[I] += Step * All.SpeedZ[I];
  }
}

CASE(struct_of_arrays) {
  RandomArray<float> X(Size), Y(Size), Z(Size), U(Size), V(Size), W(Size);
  Particles All = {X, Y, Z, U, V, W, Size};
  measure(Z, [&] { advance<<<2048, 256>>>(All, 0.1f); });
}

struct TensorList {
  float *Weights[32];
  const float *Gradients[32];
  int Sizes[32];
};

/// One launch updates many tensors, as fused optimisers do.
__global__ void descend(TensorList List, int Chunk, float Rate) {
  int Start = blockIdx.x * Chunk;
  float *Weights = List.Weights[blockIdx.y] + Start;
  const float *Gradients = List.Gradients[blockIdx.y] + Start;
  int N = min(List.Sizes[blockIdx.y] - Start, Chunk);
  for (int First = 0; First < N; First += 4 * blockDim.x) {
    float Weight[4], Gradient[4];
#pragma unroll
    for (int J = 0; J < 4; ++J) {
      int I = First + threadIdx.x + J * blockDim.x;
      Weight[J] = I < N ? Weights[I] : 0;
      Gradient[J] = I < N ? Gradients[I] : 0;
    }
#pragma unroll
    for (int J = 0; J < 4; ++J)
      if (int I = First + threadIdx.x + J * blockDim.x; I < N)
        Weights[I] = Weight[J] - Rate * (Gradient[J] + 0.01f * Weight[J]);
  }
}

CASE(tensor_list) {
  constexpr int Each = Size / 32;
  RandomArray<float> Weights(Size), Gradients(Size);
  TensorList List;
  for (int I = 0; I < 32; ++I) {
    List.Weights[I] = Weights + I * Each;
    List.Gradients[I] = Gradients + I * Each;
    List.Sizes[I] = Each - I;
  }
  measure(Weights,
          [&] { descend<<<dim3(Each / 8192, 32), 256>>>(List, 8192, 0.1f); });
}

__global__ void multiplyBatch(float *const *Left, float *const *Right,
                              float *const *Products, int N) {
  const float *A = Left[blockIdx.x], *B = Right[blockIdx.x];
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[threadIdx.y * N + K] * B[K * N + threadIdx.x];
  Products[blockIdx.x][threadIdx.y * N + threadIdx.x] = Sum;
}

CASE(pointer_table) {
  constexpr int N = 32, Count = 8192;
  RandomArray<float> A(Count * N * N), B(Count * N * N), C(Count * N * N);
  std::vector<float *> Starts;
  for (float *Matrices : {A.data(), B.data(), C.data()})
    for (int I = 0; I < Count; ++I)
      Starts.push_back(Matrices + I * N * N);
  DeviceArray<float *> Table(Starts);
  measure(C, [&] {
    multiplyBatch<<<Count, dim3(N, N)>>>(Table, Table + Count,
                                         Table + 2 * Count, N);
  });
}

struct Graph {
  const int *Starts, *Neighbours;
  const float *Ranks;
  float *Next;
};

__global__ void rankPages(const Graph *Links) {
  int Node = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = Links->Starts[Node]; I < Links->Starts[Node + 1]; ++I)
    Sum += Links->Ranks[Links->Neighbours[I]];
  Links->Next[Node] = 0.15f + 0.85f * Sum;
}

CASE(page_rank) {
  constexpr int Nodes = 1 << 19;
  std::vector<int> Starts = {0};
  for (int Degree : randomValues<int>(Nodes, 2, 30))
    Starts.push_back(Starts.back() + Degree);
  DeviceArray<int> FirstEdges(Starts);
  RandomArray<int> Neighbours(Starts.back(), 0, Nodes);
  RandomArray<float> Ranks(Nodes), Next(Nodes);
  DeviceArray<Graph> Links(
      std::vector<Graph>{{FirstEdges, Neighbours, Ranks, Next}});
  measure(Next, [&] { rankPages<<<Nodes / 256, 256>>>(Links); });
}

struct Rows {
  void *In, *Scale, *Out;
  int64_t Stride;
};

__global__ void scaleRows(Rows Arrays) {
  int64_t Start = blockIdx.x * Arrays.Stride;
  const float *__restrict__ In = static_cast<float *>(Arrays.In) + Start;
  const float *__restrict__ Scale = static_cast<float *>(Arrays.Scale);
  float *__restrict__ Out = static_cast<float *>(Arrays.Out) + Start;
#pragma unroll
  for (int I = 0; I < 8; ++I)
    Out[I * 128 + threadIdx.x] =
        In[I * 128 + threadIdx.x] * Scale[I * 128 + threadIdx.x];
}

CASE(restrict_locals) {
  RandomArray<float> In(2 * Size), Scale(1024), Out(2 * Size);
  Rows Arrays = {In, Scale, Out, 1024};
  measure(Out, [&] { scaleRows<<<2 * Size / 1024, 128>>>(Arrays); });
}

__device__ void smoothColumn(const float *__restrict__ In,
                             float *__restrict__ Out, int Width, int Height) {
  for (int Y = 0; Y < Height; ++Y)
    Out[Y * Width] = 0.25f * (In[Y * Width] + In[(Y + 2) * Width]) +
                     0.5f * In[(Y + 1) * Width];
}

__global__ void smooth(const float *In, float *Out, int Width, int Height) {
  int Start = blockIdx.y * Height * Width + blockIdx.x * 256 + threadIdx.x;
  smoothColumn(In + Start, Out + Start, Width, Height);
}

CASE(restrict_helper) {
  constexpr int N = 4096;
  RandomArray<float> In(N * (N + 2)), Out(N * N);
  measure(Out, [&] { smooth<<<dim3(N / 256, N / 64), 256>>>(In, Out, N, 64); });
}

template <typename T, int Rank> struct Accessor {
  T *Data;
  int64_t Sizes[Rank], Strides[Rank];
  __device__ T &operator()(int64_t I, int64_t J, int64_t K) const {
    return Data[I * Strides[0] + J * Strides[1] + K * Strides[2]];
  }
};

/// A linear recurrence along the middle axis.
__global__ void recur(Accessor<float, 3> Gates, Accessor<float, 3> In,
                      Accessor<float, 3> Out) {
  int64_t Channel = blockIdx.x * blockDim.x + threadIdx.x;
  float State = 0;
  for (int64_t T = 0; T < In.Sizes[1]; ++T) {
    float Gate = 1 / (1 + expf(-Gates(blockIdx.y, T, Channel)));
    State = Gate * State + (1 - Gate) * In(blockIdx.y, T, Channel);
    Out(blockIdx.y, T, Channel) = State;
  }
}

CASE(accessors_int64) {
  RandomArray<float> Gates(Size), In(Size), Out(Size);
  auto View = [](float *Data) {
    return Accessor<float, 3>{Data, {256, 64, 1024}, {64 * 1024, 1024, 1}};
  };
  measure(Out, [&] {
    recur<<<dim3(4, 256), 256>>>(View(Gates), View(In), View(Out));
  });
}

__global__ void gatherRows(const half *Table, const int64_t *Rows, half *Out,
                           int64_t Count, int64_t Width) {
  for (int64_t I = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
       I < Count * Width; I += int64_t(gridDim.x) * blockDim.x)
    Out[I] = Table[Rows[I / Width] * Width + I % Width];
}

CASE(gather_int64) {
  constexpr int Width = 768, Count = 1 << 15;
  RandomArray<half> Table(30000 * Width), Out(Count * Width);
  RandomArray<int64_t> Rows(Count, 0, 30000);
  measure(Out,
          [&] { gatherRows<<<4096, 256>>>(Table, Rows, Out, Count, Width); });
}

__global__ void addAndClamp(const nv_bfloat162 *X, const nv_bfloat162 *Bias,
                            nv_bfloat162 *Out, int Pairs) {
  size_t Start = size_t(blockIdx.x) * Pairs;
  nv_bfloat162 Zero = __float2bfloat162_rn(0), Scale = __float2bfloat162_rn(3);
  for (int I = threadIdx.x; I < Pairs; I += blockDim.x)
    Out[Start + I] = __hmax2(__hfma2(X[Start + I], Scale, Bias[I]), Zero);
}

CASE(bias_bf16x2) {
  RandomArray<nv_bfloat16> X(4 * Size), Bias(4096), Out(4 * Size);
  auto Pairs = [](nv_bfloat16 *P) {
    return reinterpret_cast<nv_bfloat162 *>(P);
  };
  measure(Out, [&] {
    addAndClamp<<<Size / 1024, 256>>>(Pairs(X), Pairs(Bias), Pairs(Out), 2048);
  });
}
