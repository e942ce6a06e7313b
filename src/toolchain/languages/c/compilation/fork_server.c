/* The fork server of a C or C++ program. toolchain/fork_server.rs describes the protocol.
 *
 * It calls no function with a name that a solver may give to a global variable, such as `read`,
 * `wait` or `time`, because the linker would bind the call to that variable. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

int holedox_mutant;

static uint64_t startup_step_count;
static uint64_t *step_count = &startup_step_count;
static uint64_t max_step_count = UINT64_MAX;

/* With -fsanitize-coverage=trace-pc, every basic block calls this. */
void __sanitizer_cov_trace_pc(void) {
    if (++*step_count > max_step_count) _exit(1);
}

/* Nobody reads a sanitizer's report, and printing it takes longer than the run. */
void __asan_on_error(void) { _exit(1); }
void __ubsan_on_report(void) { _exit(1); }

/* Each child clears megabytes of static tables, which is mostly page faults without huge pages. */
static void request_huge_pages(void) {
#ifdef MADV_HUGEPAGE
    extern char __bss_start[], _end[];
    uintptr_t start = (uintptr_t)__bss_start & -(uintptr_t)getpagesize();
    madvise((void *)start, (uintptr_t)_end - start, MADV_HUGEPAGE);
#endif
}

static void prepare_child(int output_descriptor, uint64_t timeout_microseconds) {
    struct itimerval timer = {{0, 0}, {timeout_microseconds / 1000000, timeout_microseconds % 1000000}};
    setitimer(ITIMER_PROF, &timer, NULL);
    lseek(STDIN_FILENO, 0, SEEK_SET);
    dup2(output_descriptor, STDOUT_FILENO);
    dup2(openat(AT_FDCWD, "/dev/null", O_WRONLY), STDERR_FILENO);
    /* A loop that prints forever then reaches the output limit at once. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
}

static void report_child(pid_t child, FILE *output_stream, char *output, size_t max_output_length) {
    size_t length = fread(output, 1, max_output_length, output_stream);
    if (length == max_output_length) kill(child, SIGKILL);
    fclose(output_stream);
    int status;
    struct rusage usage;
    wait4(child, &status, 0, &usage);
    long long microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL +
                             usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    dprintf(STDOUT_FILENO, "%d %llu %lld %zu\n", status != 0, (unsigned long long)*step_count,
            microseconds, length);
    struct iovec buffer = {output, length};
    writev(STDOUT_FILENO, &buffer, 1);
}

/* Runs before the program's own constructors, and returns only in a child. */
__attribute__((constructor(101))) static void serve_request(void) {
    char *request = getenv("HOLEDOX_MUTANTS");
    max_step_count = strtoull(request, &request, 10);
    uint64_t timeout_microseconds = strtoull(request, &request, 10);
    size_t max_output_length = strtoull(request, &request, 10);
    char *output = malloc(max_output_length);
    step_count = mmap(NULL, sizeof *step_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    request_huge_pages();
    while (*request) {
        holedox_mutant = (int)strtol(request, &request, 10);
        *step_count = 0;
        int descriptors[2];
        pid_t child = pipe(descriptors) == 0 ? fork() : -1;
        if (child < 0) _exit(1);
        FILE *write_end = fdopen(descriptors[1], "w");
        if (child == 0) prepare_child(descriptors[1], timeout_microseconds);
        fclose(write_end);
        if (child == 0) return;
        report_child(child, fdopen(descriptors[0], "r"), output, max_output_length);
    }
    _exit(0);
}
