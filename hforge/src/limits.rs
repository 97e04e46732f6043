//! `--limit NAME=VALUE`.

use hf_grid::{Limit, Limits};
use hf_io::{Error, ErrorKind};

pub fn parse(text: &str) -> Result<(Limit, u64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as pixels=1e9")?;
    let names = || Limit::ALL.iter().map(|limit| limit.name()).collect::<Vec<_>>().join(", ");
    let limit = Limit::ALL.iter().find(|limit| limit.name() == name.trim());
    let limit = *limit.ok_or_else(|| format!("the limits are {}", names()))?;
    let least = Limits::default().get(limit);
    let value = value
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|value| (least as f64..=limit.ceiling() as f64).contains(value));
    let value =
        value.ok_or_else(|| format!("expected a number from {least} to {}", limit.ceiling()))?;
    Ok((limit, value as u64))
}

/// The limits for what [`parse`] gave.
pub fn raised(flags: &[(Limit, u64)]) -> Limits {
    flags.iter().fold(Limits::default(), |limits, &(limit, value)| {
        limits.raised(limit, value).expect("it was checked as it was parsed")
    })
}

/// How to raise the limit that an error is about, if it is about one.
pub fn hint(error: &Error) -> Option<String> {
    match error.kind() {
        ErrorKind::Limit(limit) => {
            Some(format!("--limit {}=N raises it, to at most {}", limit.name(), limit.ceiling()))
        }
        ErrorKind::MemoryBudget => {
            Some("--memory MIB raises it, and a smaller --region-size needs less".into())
        }
        _ => None,
    }
}
