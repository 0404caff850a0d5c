// A diagnostic is shown once, and names its targets if only some have it.
// RUN: not env SPANCC_ARCHS='7.5 8.0 8.6' %nvcc -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=note:
// CHECK: warning: "every pass"
// CHECK: warning: "every device"
// CHECK: error: "Ampere"
// CHECK: spancc: note: that is only for sm_80, sm_86
// CHECK: spancc: error: '{{.*}}once.cu': device pass for sm_80, sm_86 failed

#warning "every pass"
#ifdef __CUDA_ARCH__
#warning "every device"
#endif
#if __CUDA_ARCH__ >= 800
#error "Ampere"
#endif
