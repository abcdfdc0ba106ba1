#include "solver/paths.h"

extern const kp_kernel kp_kernel_scalar, kp_kernel_sse2, kp_kernel_avx2, kp_kernel_avx512,
    kp_kernel_neon;
extern const kp_batch_kernel kp_batch_kernel_scalar, kp_batch_kernel_scalar_double,
    kp_batch_kernel_sse2, kp_batch_kernel_avx2, kp_batch_kernel_avx2_double, kp_batch_kernel_avx512,
    kp_batch_kernel_avx512_double, kp_batch_kernel_neon;

const kp_simd_path *kp_path_for(kp_simd simd) {
    static const kp_simd_path scalar = {
        &kp_kernel_scalar, {{&kp_batch_kernel_scalar}, {&kp_batch_kernel_scalar_double}}};
#if defined(KP_X86_KERNELS)
    static const kp_simd_path sse2 = {
        &kp_kernel_sse2,
        {{&kp_batch_kernel_sse2, &kp_batch_kernel_scalar}, {&kp_batch_kernel_scalar_double}}};
    static const kp_simd_path avx2 = {
        &kp_kernel_avx2,
        {{&kp_batch_kernel_avx2, &kp_batch_kernel_scalar},
         {&kp_batch_kernel_avx2_double, &kp_batch_kernel_scalar_double}}};
    static const kp_simd_path avx512 = {
        &kp_kernel_avx512,
        {{&kp_batch_kernel_avx512, &kp_batch_kernel_avx2, &kp_batch_kernel_scalar},
         {&kp_batch_kernel_avx512_double, &kp_batch_kernel_avx2_double,
          &kp_batch_kernel_scalar_double}}};
    if ((simd == KP_SIMD_AUTO || simd == KP_SIMD_AVX512) && __builtin_cpu_supports("avx512dq")) {
        return &avx512;
    }
    if ((simd == KP_SIMD_AUTO || simd == KP_SIMD_AVX2) && __builtin_cpu_supports("avx2")) {
        return &avx2;
    }
    if (simd == KP_SIMD_AUTO || simd == KP_SIMD_SSE2) {
        return &sse2;
    }
#elif defined(KP_ARM_KERNELS)
    static const kp_simd_path neon = {
        &kp_kernel_neon,
        {{&kp_batch_kernel_neon, &kp_batch_kernel_scalar}, {&kp_batch_kernel_scalar_double}}};
    if (simd == KP_SIMD_AUTO || simd == KP_SIMD_NEON) {
        return &neon;
    }
#endif
    return simd == KP_SIMD_AUTO || simd == KP_SIMD_SCALAR ? &scalar : NULL;
}

bool kp_simd_is_available(kp_simd simd) {
    return kp_path_for(simd) != NULL;
}
