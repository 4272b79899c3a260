//! Reading the values of flags. Each error says what to write instead.

use std::time::Duration;

use crate::error::Error;
use crate::input;
use crate::run::Options;
use crate::store::Shard;

impl Options {
    /// Sets `threads`, `shard`, `move_timeout`, `game_timeout`, `start_timeout` or `memory_limit` from a `value` as its
    /// flag takes it, such as `2/8`, `200ms` or `500M`.
    ///
    /// # Errors
    /// If there is no such option or value.
    pub fn set(self, key: &str, value: &str) -> crate::Result<Self> {
        let options = match key {
            "threads" => parse_count(value).map(|threads| self.threads(threads as usize)),
            "shard" => parse_shard(value).map(|shard| Self { shard: Some(shard), ..self }),
            "move_timeout" => parse_duration(value).map(|time| self.move_timeout(time)),
            "game_timeout" => parse_duration(value).map(|time| self.game_timeout(time)),
            "start_timeout" => parse_duration(value).map(|time| self.start_timeout(time)),
            "memory_limit" => parse_size(value).map(|bytes| self.memory_limit(bytes)),
            _ => return Err(Error::input(format!("unknown option `{key}`"))),
        };
        options.map_err(|help| Error::input(format!("`{key}` cannot be `{value}`")).help(help))
    }
}

pub(super) fn parse_count(text: &str) -> Result<u64, &'static str> {
    input::parse_count(text).map_err(|_| "write a whole number such as 1000000, 1_000_000, 1e6 or 1M")
}

pub(super) fn parse_amount(text: &str) -> Result<f64, &'static str> {
    input::as_number(text).filter(|&amount| amount >= 0.0).ok_or("write a number, 0 or more, such as 0.1")
}

pub(super) fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    text.parse().map_err(|_| "write I/N, with I from 1 to N, such as 2/8")
}

/// Parses a positive time in seconds (`5`, `0.2s`) or milliseconds (`200ms`).
pub(super) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    const HELP: &str = "write a time above 0, such as 5, 0.2 or 200ms";

    let (number, seconds_per_unit) = match text.strip_suffix("ms") {
        Some(number) => (number, 0.001),
        None => (text.strip_suffix('s').unwrap_or(text), 1.0),
    };
    let number: f64 = number.trim().parse().map_err(|_| HELP)?;
    let duration = Duration::try_from_secs_f64(number * seconds_per_unit).map_err(|_| HELP)?;

    if duration.is_zero() { Err(HELP) } else { Ok(duration) }
}

/// Parses `500M`, `1.5G`, `2GB` or `2GiB`, all in powers of 1,024, or a number of bytes.
pub(super) fn parse_size(text: &str) -> Result<u64, &'static str> {
    const HELP: &str = "write a size from 16M to 1000G, such as 500M or 2G";

    let text = text.trim().to_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let shift = match text[number.len()..].trim_end_matches(['i', 'b']) {
        "" => 0,
        "k" => 10,
        "m" => 20,
        "g" => 30,
        _ => return Err(HELP),
    };
    let bytes = input::as_number(number.trim()).ok_or(HELP)? * f64::from(1 << shift);
    Some(bytes as u64).filter(|bytes| (16 << 20..=1000 << 30).contains(bytes)).ok_or(HELP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_in_powers_of_1024_and_leaves_room_for_a_program() {
        for text in ["512M", "512mb", "0.5G", "0.5 GiB", "524288k", "536870912"] {
            assert_eq!(parse_size(text), Ok(1 << 29), "{text}");
        }
        for text in ["", "0", "2", "512", "-1G", "nanG", "2T", "1e30", "G", "1,5G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_duration_is_positive_and_in_seconds_or_milliseconds() {
        for text in ["0.25", "0.25s", "250ms", "250 ms"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(250)), "{text}");
        }
        for text in ["", "0", "0ms", "-1", "nan", "inf", "1e30", "5m"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
