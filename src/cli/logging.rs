//! The debug log, which is off unless `HOLEDOX_LOG` is set.

use anyhow::{Context, Result};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::layer::{Layer, SubscriberExt};

const FILTER_VARIABLE: &str = "HOLEDOX_LOG";

/// Sends the log to stderr if `HOLEDOX_LOG` holds a filter, such as `debug` or `holedox::judge=debug`.
pub fn initialize_logging() -> Result<()> {
    let Some(filter) = std::env::var_os(FILTER_VARIABLE).filter(|value| !value.is_empty()) else {
        return Ok(());
    };
    let filter = filter.to_string_lossy();
    let targets: Targets = filter
        .parse()
        .with_context(|| format!("invalid filter {filter:?} in {FILTER_VARIABLE}; try debug"))?;
    let layer = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(uptime())
        .with_span_events(FmtSpan::CLOSE)
        .with_filter(targets);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer))?;
    Ok(())
}
