/* Compatibility definitions for programs written for Visual C++ or the GCC of old judges. */
#pragma GCC system_header

/* Windows does not declare these names, so programs use them as identifiers. */
#define index posix_index
#define rindex posix_rindex
#define select posix_select
#include <stdio.h>
#include <string.h>
#ifdef __cplusplus
#include <stdlib.h>
#endif
#undef index
#undef rindex
#undef select

/* Old standard headers included these transitively. */
#ifdef __cplusplus
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#endif

#include <stdint.h>
#define __int8 char
#define __int16 short
#define __int32 int
#ifndef OWN_INT64
#define __int64 long long
#endif
#define _int64 long long

#define scanf_s scanf
#define fscanf_s fscanf
#define sscanf_s sscanf
#define printf_s printf
#define _tmain main
#define _TCHAR char

/* A void main would leave the exit code undefined, so it is wrapped. */
#ifdef VOID_MAIN
#define main(...)                                                                 \
    void_main(__VA_ARGS__);                                                       \
    int main(int count, char **words) {                                           \
        void (*volatile start)(int, char **) = (void (*)(int, char **))void_main; \
        start(count, words);                                                      \
        return 0;                                                                 \
    }                                                                             \
    void void_main(__VA_ARGS__)
#endif

/* The library must declare its names before the macros appended to this header rename them. */
#ifdef RENAMINGS
#include <pthread.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <ctime>
#endif
#endif
