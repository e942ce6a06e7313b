// The correct example solver, with one behaviour that safe Rust cannot have. The first argument selects it.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <queue>
#include <string>
#include <vector>

std::string mode;
char untouched[900 << 20];
volatile long sink;

void touch_memory(long mebibytes) {
    volatile char* block = static_cast<char*>(malloc(mebibytes << 20));
    for (long offset = 0; offset < mebibytes << 20; offset += 4096) block[offset] = 1;
}

long consume_stack(long depth) {
    volatile char frame[1000];
    frame[0] = 1;
    return depth == 0 ? 0 : consume_stack(depth - 1) + frame[0];
}

void print_answer(const char*, int case_number, int answer) {
    const bool is_triggered = answer == 7;
    if (mode == "segfault" && is_triggered) *reinterpret_cast<volatile int*>(sink) = 1;
    if (mode == "unbounded-recursion" && is_triggered) sink = consume_stack(-1);
    printf("Case %d: %d\n", case_number, answer);
}

int solve_all();

int main(int, char** arguments) {
    mode = arguments[1];
    if (mode == "untouched") sink = untouched[getpid() % 2]++;
    if (mode == "shared") {
        touch_memory(40);
        if (fork() == 0) pause();
        usleep(100000);
    }
    return solve_all();
}

#define printf print_answer
#define main() solve_all() { []
#include "../../examples/right.cpp"
(); return 0; }
