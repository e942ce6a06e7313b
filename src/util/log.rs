//! Macros for the debug log, which take the arguments of `tracing`'s macros.
//!
//! `log_event!` writes one line. `enter_span!` returns a guard that logs its lifetime when it is
//! dropped. Without the command line they expand to nothing, so the library does not need `tracing`.

cfg_select! {
    feature = "cli" => {
        macro_rules! log_event {
            ($($argument:tt)*) => { tracing::debug!($($argument)*) };
        }
        macro_rules! enter_span {
            ($($argument:tt)*) => { tracing::debug_span!($($argument)*).entered() };
        }
    }
    _ => {
        pub struct DisabledSpan;

        macro_rules! log_event {
            ($($argument:tt)*) => { () };
        }
        macro_rules! enter_span {
            ($($argument:tt)*) => { $crate::util::log::DisabledSpan };
        }
    }
}

pub(crate) use enter_span;
pub(crate) use log_event;
