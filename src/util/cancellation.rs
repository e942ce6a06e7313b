//! Cooperative cancellation of long operations.

/// Tells a long operation to end early. The operation polls it, and it calls the wrapped predicate.
///
/// To add a condition, wrap the parent: `CancellationToken(&|| parent.is_cancelled() || is_late())`.
#[derive(Clone, Copy)]
pub struct CancellationToken<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl CancellationToken<'_> {
    /// A token that is never cancelled.
    pub const NEVER: CancellationToken<'static> = CancellationToken(&|| false);

    /// Returns whether the operation should end now.
    pub fn is_cancelled(self) -> bool {
        self.0()
    }
}
