//! Captures a program's stdout and stderr in memory-backed files.
//!
//! A pipe would block the program until holedox reads, and a file on disk could run out of space.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl, fstat, ftruncate};

use crate::executor::MIB;

/// The output limit in bytes.
pub const MAX_STDOUT_SIZE: u64 = 4 * MIB;
/// The size at which stderr is truncated, which is far below the limit on file sizes.
const MAX_STDERR_SIZE: u64 = 16 * MIB;
/// The number of bytes that are kept at the start of stderr, and again at its end.
const STDERR_EXCERPT_SIZE: u64 = 1 << 16;

/// Creates an anonymous file in append mode.
pub fn create_file() -> io::Result<File> {
    let file = cfg_select! {
        target_os = "linux" => {
            match rustix::fs::memfd_create("output", rustix::fs::MemfdFlags::CLOEXEC) {
                Ok(descriptor) => File::from(descriptor),
                // WSL 1 does not implement `memfd_create`.
                Err(_) => tempfile::tempfile()?,
            }
        }
        _ => tempfile::tempfile()?,
    };
    fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file)
}

/// Returns the size of `file` in bytes, or 0 on an error.
pub fn get_file_size(file: impl AsFd) -> u64 {
    fstat(file).map_or(0, |stat| stat.st_size as u64)
}

/// Discards all but the start of `file` if it exceeds [`MAX_STDERR_SIZE`]. The program can continue
/// to append to it.
pub fn truncate_long_stderr(file: impl AsFd) {
    if get_file_size(&file) > MAX_STDERR_SIZE {
        _ = ftruncate(file, STDERR_EXCERPT_SIZE);
    }
}

/// Reads up to [`MAX_STDOUT_SIZE`] bytes from the start of `file`.
pub fn read_stdout(file: &File) -> io::Result<Vec<u8>> {
    read_bytes(file, 0, get_file_size(file).min(MAX_STDOUT_SIZE))
}

/// Reads `file`. If it is long, its middle is replaced by a newline.
pub fn read_stderr(file: &File) -> io::Result<Vec<u8>> {
    let size = get_file_size(file);
    if size <= 2 * STDERR_EXCERPT_SIZE {
        return read_bytes(file, 0, size);
    }
    let head = read_bytes(file, 0, STDERR_EXCERPT_SIZE)?;
    let tail = read_bytes(file, size - STDERR_EXCERPT_SIZE, STDERR_EXCERPT_SIZE)?;
    Ok([head, tail].join(&b'\n'))
}

fn read_bytes(file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, offset)?;
    Ok(bytes)
}
