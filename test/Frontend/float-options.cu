// Each option picks the instructions that it does with nvcc.
// DEFINE: %{check} = -ptx %s -o - | FileCheck %s --check-prefixes
// RUN: %nvcc %{check}=SQRT,DIV,FMA
// RUN: %nvcc --prec-sqrt=false %{check}=ROUGH-SQRT,DIV,FMA
// RUN: %nvcc --prec-div=false %{check}=SQRT,ROUGH-DIV,FMA
// RUN: %nvcc --fmad=false %{check}=SQRT,DIV,UNFUSED
// RUN: %nvcc --ftz=true %{check}=FTZ
// RUN: %nvcc --use_fast_math %{check}=FAST

// SQRT-DAG: sqrt.rn.f32
// ROUGH-SQRT-DAG: sqrt.approx.f32
// DIV-DAG: div.rn.f32
// ROUGH-DIV-DAG: div.full.f32
// FMA-DAG: fma.rn.f32
// UNFUSED-DAG: add.rn.f32
// FTZ-DAG: sqrt.rn.ftz.f32
// FTZ-DAG: div.rn.ftz.f32
// FAST-DAG: sqrt.approx.ftz.f32
// FAST-DAG: div.approx.ftz.f32
// FAST-DAG: setp.{{nan|num|neu|eq}}.ftz.f32
__global__ void kernel(float *P) {
  P[0] = sqrtf(P[0]);
  P[1] = P[1] / P[2];
  P[3] = P[3] * P[4] + P[5];
  P[6] = P[7] != P[7] ? P[8] : 1;
}
