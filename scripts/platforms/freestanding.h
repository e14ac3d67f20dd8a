// What meshopt and ufbx need of a C library on WebAssembly. Rust's own runtime has the functions behind the built-ins.

#ifdef __cplusplus
#define ceilf __builtin_ceilf
#define cosf __builtin_cosf
#define floorf __builtin_floorf
#define frexpf __builtin_frexpf
#define ldexpf __builtin_ldexpf
#define log2f __builtin_log2f
#else
#include <stddef.h>
#include <stdint.h>

#define acos __builtin_acos
#define asin __builtin_asin
#define atan __builtin_atan
#define atan2 __builtin_atan2
#define ceil __builtin_ceil
#define copysign __builtin_copysign
#define cos __builtin_cos
#define fabs __builtin_fabs
#define floor __builtin_floor
#define fmax __builtin_fmax
#define fmin __builtin_fmin
#define isnan __builtin_isnan
#define memcmp __builtin_memcmp
#define memcpy __builtin_memcpy
#define memmove __builtin_memmove
#define memset __builtin_memset
#define pow __builtin_pow
#define rint __builtin_rint
#define sin __builtin_sin
#define sqrt __builtin_sqrt
#define strlen __builtin_strlen
#define tan __builtin_tan

// This and the heap are in crates/throng-web/src/c_runtime.rs.
double nextafter(double from, double towards);

static inline void *memchr(const void *bytes, int wanted, size_t count) {
    for (const unsigned char *at = bytes; count > 0; at++, count--)
        if (*at == (unsigned char)wanted) return (void *)at;
    return NULL;
}

static inline int strncmp(const char *a, const char *b, size_t count) {
    for (; count > 0 && (*a || *b); a++, b++, count--)
        if (*a != *b) return (unsigned char)*a - (unsigned char)*b;
    return 0;
}

static inline int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }
#endif
