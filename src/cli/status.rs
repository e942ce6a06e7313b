//! The exit statuses of holedox.

/// In order of precedence: of several results, the maximum is the command's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    Success = 0,
    /// A solver failed, or a file is invalid.
    Failure = 1,
    /// The command could not do its job.
    Error = 2,
    /// With `--bisect`, in place of `Error`. `git bisect run` then skips the commit.
    Untestable = 125,
    Interrupted = 130,
}
