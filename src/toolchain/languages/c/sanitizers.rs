//! The flags of the sanitized build, and the runtime for any executable that contains a sanitizer.

use std::ffi::OsString;
use std::path::Path;

use super::warnings::WARNING_FLAGS;
use crate::executor::process::{ProcessSpec, run_process};
use crate::executor::{ExecutionError, ExecutionResult, Limits, MIB};
use crate::toolchain::build::split_arguments;
use crate::toolchain::interface::{Environment, read_program_prefix};
use crate::toolchain::runtime::{Runtime, check_startup};
use crate::util::cancellation::CancellationToken;

/// Emits line tables in DWARF 4, because addr2line misreads the DWARF 5 that Clang writes by default.
pub const DEBUG_INFO_FLAGS: &str = "-gdwarf-4 -g1";
/// Enables only part of `-fsanitize=undefined`. Correct programs shift -1 left, pass null to `memset`
/// with size 0, misalign a memory pool or declare an array of length 0, and every compiler tolerates
/// that. Without `-no-pie`, older sanitizers crash at random on newer kernels.
const SANITIZER_FLAGS: &str = "-O1 -no-pie -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
    -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST -fno-optimize-sibling-calls \
    -fsanitize=address,bounds,null,return,bool,signed-integer-overflow,shift-exponent,integer-divide-by-zero";
/// Additional flags for GCC 12 or later, for Clang, and for an older GCC. They are tried in this
/// order, and each compiler rejects the entries before its own.
const COMPILER_SPECIFIC_FLAGS: [&str; 3] = [
    "-fsanitize=bounds-strict -ftrivial-auto-var-init=pattern",
    // Tail merging would combine the traps of libc++, which would lose their line numbers.
    "-ftrivial-auto-var-init=pattern -mllvm -enable-tail-merge=0",
    "-fsanitize=bounds-strict",
];
/// User flags that would break the sanitized build or its diagnostics.
const CONFLICTING_FLAGS: [&str; 4] = ["-s", "-w", "-static", "-pedantic-errors"];
const CONFLICTING_FLAG_PREFIXES: [&str; 3] = ["-Werror", "-fsanitize", "-fdiagnostics"];

/// The sanitizers' options. Leaks and mismatched `delete` are ignored, since they change no answer.
/// A report terminates the program and contains raw addresses, since symbolization is slow.
pub const ENVIRONMENT: Environment = &[
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:symbolize=0:\
         handle_abort=1:abort_on_error=1:allocator_may_return_null=1:verify_asan_link_order=0:\
         malloc_context_size=0:quarantine_size_mb=16:detect_stack_use_after_return=0:print_legend=0:\
         handle_sigill=1:handle_sigtrap=1",
    ),
    ("LSAN_OPTIONS", "detect_leaks=0"),
    ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:symbolize=0"),
];

const STARTUP_ERRORS: &[&str] = &[
    "ReserveShadowMemoryRange failed",
    "Shadow memory range interleaves",
    "error while loading shared libraries",
];

/// The number of bytes of an executable that are searched for symbols. This covers a whole solver,
/// and bounds the cost for a large interpreter.
const SYMBOL_SEARCH_LENGTH: u64 = 8 * MIB;
/// The factor by which red zones and reduced inlining enlarge stack frames.
const STACK_LIMIT_FACTOR: u64 = 4;
/// Large enough that infinite recursion overflows the stack before it reaches the memory limit.
const MEMORY_LIMIT_FACTOR: u64 = 2 * STACK_LIMIT_FACTOR;
/// The memory for the sanitizer's own data structures.
const SANITIZER_MEMORY_OVERHEAD: u64 = 256 * MIB;

/// Returns the flags of each attempt at a sanitized build: the `user_flags` that do not conflict,
/// followed by the sanitizer flags.
pub fn create_flag_sets(user_flags: &[OsString]) -> [Vec<OsString>; 3] {
    COMPILER_SPECIFIC_FLAGS.map(|specific_flags| {
        let mut flags = user_flags.to_vec();
        flags.retain(|flag| !is_conflicting_flag(&flag.to_string_lossy()));
        for group in [DEBUG_INFO_FLAGS, SANITIZER_FLAGS, specific_flags, WARNING_FLAGS] {
            flags.extend(split_arguments(group));
        }
        flags
    })
}

fn is_conflicting_flag(flag: &str) -> bool {
    CONFLICTING_FLAGS.contains(&flag)
        || CONFLICTING_FLAG_PREFIXES.iter().any(|prefix| flag.starts_with(prefix))
}

/// Returns the sanitizer runtime if `executable` contains the name of a sanitizer's symbol.
pub fn detect_runtime(executable: &Path) -> Option<Box<dyn Runtime>> {
    let content = read_program_prefix(executable, SYMBOL_SEARCH_LENGTH);
    let has_sanitizer = content.split(|&byte| byte == 0).any(is_sanitizer_symbol);
    if has_sanitizer { Some(Box::new(SanitizerRuntime)) } else { None }
}

fn is_sanitizer_symbol(symbol: &[u8]) -> bool {
    // macOS prefixes each symbol with an additional underscore.
    let symbol = if symbol.starts_with(b"___") { &symbol[1..] } else { symbol };
    if let Some(check_name) = symbol.strip_prefix(b"__ubsan_handle_") {
        return !check_name.is_empty()
            && check_name.iter().all(|&byte| byte.is_ascii_lowercase() || byte == b'_');
    }
    matches!(symbol, b"__asan_init" | b"__msan_init" | b"__tsan_init")
}

/// A runtime that raises the stack and memory limits and reports no peak memory, because most of a
/// sanitized program's memory belongs to the sanitizer.
struct SanitizerRuntime;

impl Runtime for SanitizerRuntime {
    fn run_program(
        &self,
        spec: ProcessSpec,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let stack_size = STACK_LIMIT_FACTOR * spec.limits.memory;
        let memory = MEMORY_LIMIT_FACTOR * spec.limits.memory + SANITIZER_MEMORY_OVERHEAD;
        let limits = Limits { memory, ..spec.limits };
        let result = run_process(&ProcessSpec { limits, stack_size, ..spec }, cancellation)?;
        check_startup(
            &result,
            STARTUP_ERRORS,
            "sanitizers need their libraries, and no ulimit -v",
        )?;
        Ok(ExecutionResult { peak_memory: None, ..result })
    }
}
