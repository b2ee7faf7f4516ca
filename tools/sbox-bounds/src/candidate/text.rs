//! The text format: `aes=11; y=x1 x0^x1; v=m0 q0^m0; q=m0`.

use super::matrix::{Row, find_dependent_row, iterate_terms};
use super::{Candidate, MAX_PERIOD, MAX_WORDS};
use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

const KEYS: [&str; 5] = ["aes", "y", "v", "q", "period"];

/// Why a text is not a candidate. Rows count from 0, as word indices do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("field {field:?}{}: {reason}", row.map(|row| format!(", row {row}")).unwrap_or_default())]
pub struct ParseError {
    /// The key of the malformed field.
    pub field: String,
    /// The index of the malformed row, if the error is in one row.
    pub row: Option<usize>,
    reason: String,
}

impl ParseError {
    fn new(field: &str, row: Option<usize>, reason: impl Into<String>) -> Self {
        Self { field: field.into(), row, reason: reason.into() }
    }
}

/// The names of one kind of word: `letter` and an index below `len`, from `first_column` on.
struct Names {
    letter: char,
    len: usize,
    first_column: usize,
}

impl FromStr for Candidate {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.to_ascii_lowercase();
        let fields = split_fields(&text)?;
        let get_required = |key| fields.get(key).ok_or(ParseError::new(key, None, "is missing"));

        let aes = parse_flags(get_required("aes")?)?;
        let y = split_rows("y", get_required("y")?)?;
        let v = split_rows("v", get_required("v")?)?;
        let q = split_rows("q", fields.get("q").unwrap_or(&""))?;
        for (field, row_count) in [("y", y.len()), ("v", v.len())] {
            if row_count != aes.len() {
                let reason = format!("has {row_count} rows, but \"aes\" has {} flags", aes.len());
                return Err(ParseError::new(field, None, reason));
            }
        }

        let state = [Names { letter: 'x', len: aes.len(), first_column: 0 }];
        let inputs = [
            Names { letter: 'q', len: q.len(), first_column: 0 },
            Names { letter: 'm', len: MAX_WORDS, first_column: MAX_WORDS },
        ];
        let candidate = Self {
            aes,
            y: parse_rows("y", &y, &state)?,
            v: parse_rows("v", &v, &inputs)?,
            q: parse_rows("q", &q, &inputs)?,
            period: parse_period(fields.get("period").unwrap_or(&"1"))?,
        };
        if let Some(row) = find_dependent_row(&candidate.y) {
            let reason = "is zero or an XOR of earlier rows, so the matrix is singular";
            return Err(ParseError::new("y", Some(row), reason));
        }
        check_message_indices(&candidate)?;
        Ok(candidate)
    }
}

fn split_fields(text: &str) -> Result<HashMap<&str, &str>, ParseError> {
    let mut fields = HashMap::new();
    for field in text.split(';').map(str::trim).filter(|field| !field.is_empty()) {
        let Some((key, value)) = field.split_once('=') else {
            return Err(ParseError::new(field, None, "is not of the form key=value"));
        };
        let key = key.trim();
        let reason = if !KEYS.contains(&key) {
            format!("is unknown; the keys are {}", KEYS.join(", "))
        } else if value.contains('=') {
            "has a second '='; separate fields with ';'".into()
        } else if fields.insert(key, value.trim()).is_some() {
            "is repeated".into()
        } else {
            continue;
        };
        return Err(ParseError::new(key, None, reason));
    }
    Ok(fields)
}

fn parse_flags(value: &str) -> Result<Vec<bool>, ParseError> {
    let digits = value.chars().filter(|digit| !digit.is_whitespace());
    let flags = digits.enumerate().map(|(row, digit)| match digit {
        '0' | '1' => Ok(digit == '1'),
        _ => Err(ParseError::new("aes", Some(row), format!("{digit:?} is not 0 or 1"))),
    });
    let flags = flags.collect::<Result<Vec<_>, _>>()?;
    if !(1..=MAX_WORDS).contains(&flags.len()) {
        let reason = format!("has {} flags, expected 1 to {MAX_WORDS}", flags.len());
        return Err(ParseError::new("aes", None, reason));
    }
    Ok(flags)
}

fn parse_period(value: &str) -> Result<usize, ParseError> {
    value.parse().ok().filter(|period| (1..=MAX_PERIOD).contains(period)).ok_or_else(|| {
        ParseError::new(
            "period",
            None,
            format!("{value:?} is not an integer from 1 to {MAX_PERIOD}"),
        )
    })
}

/// Splits at white space, except around `^`.
fn split_rows(field: &str, value: &str) -> Result<Vec<String>, ParseError> {
    let joined = value.split('^').map(str::trim).collect::<Vec<_>>().join("^");
    let row_count = joined.split_whitespace().count();
    if row_count > MAX_WORDS {
        let reason = format!("has {row_count} rows, but the limit is {MAX_WORDS}");
        return Err(ParseError::new(field, None, reason));
    }
    Ok(joined.split_whitespace().map(String::from).collect())
}

fn parse_rows(field: &str, rows: &[String], names: &[Names]) -> Result<Vec<Row>, ParseError> {
    let parsed = rows.iter().enumerate().map(|(index, row)| {
        parse_row(row, names).map_err(|reason| ParseError::new(field, Some(index), reason))
    });
    parsed.collect()
}

fn parse_row(text: &str, names: &[Names]) -> Result<Row, String> {
    if text == "0" {
        return Ok(0);
    }
    text.split('^').try_fold(0, |row, term| match 1 << parse_term(term, names)? {
        bit if row & bit == 0 => Ok(row | bit),
        _ => Err(format!("{term:?} is repeated")),
    })
}

fn parse_term(term: &str, names: &[Names]) -> Result<usize, String> {
    for &Names { letter, len, first_column } in names {
        if let Some(digits) = term.strip_prefix(letter)
            && let Ok(index) = digits.parse::<usize>()
        {
            if index >= len {
                return Err(format!("{term:?} is out of range: the index must be below {len}"));
            }
            return Ok(first_column + index);
        }
    }
    let examples: Vec<_> = names.iter().map(|names| format!("{}0", names.letter)).collect();
    Err(format!("{term:?} is not a name such as {}", examples.join(" or ")))
}

fn check_message_indices(candidate: &Candidate) -> Result<(), ParseError> {
    let unused = candidate.message_mask().trailing_ones() as usize;
    for (field, rows) in [("v", &candidate.v), ("q", &candidate.q)] {
        if let Some(row) = rows.iter().position(|row| row >> MAX_WORDS >> unused != 0) {
            let index = (rows[row] >> MAX_WORDS).ilog2();
            let reason = format!("uses m{index}, but no row uses m{unused}");
            return Err(ParseError::new(field, Some(row), reason));
        }
    }
    match unused {
        0 => Err(ParseError::new("v", None, "no row of \"v\" or \"q\" uses a message word")),
        _ => Ok(()),
    }
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags: String = self.aes.iter().map(|&is_aes| if is_aes { '1' } else { '0' }).collect();
        write!(f, "aes={flags}; y={}; v={}", format_rows(&self.y, 'x'), format_rows(&self.v, 'q'))?;
        if !self.q.is_empty() {
            write!(f, "; q={}", format_rows(&self.q, 'q'))?;
        }
        if self.period != 1 {
            write!(f, "; period={}", self.period)?;
        }
        Ok(())
    }
}

fn format_rows(rows: &[Row], letter: char) -> String {
    let format_term = |column: usize| match column.checked_sub(MAX_WORDS) {
        Some(index) => format!("m{index}"),
        None => format!("{letter}{column}"),
    };
    let format_row = |&row: &Row| match row {
        0 => "0".into(),
        _ => iterate_terms(row).map(format_term).collect::<Vec<_>>().join("^"),
    };
    rows.iter().map(format_row).collect::<Vec<_>>().join(" ")
}
