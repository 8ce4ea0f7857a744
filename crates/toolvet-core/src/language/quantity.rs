//! Numbers as prose writes them.

use crate::language::word_set::WordSet;
use crate::language::words::words;

static UNITS: WordSet = WordSet::new(
    "ms millisecond milliseconds s sec secs second seconds m min mins minute minutes h hr hrs hour hours d day days week weeks \
 month months year years k kb kib mb mib gb gib km million percent px 秒 分钟 小时 天",
);
/// Factors for converting between units, such as 60 for minutes and seconds.
const SCALES: [f64; 16] =
    [7.0, 12.0, 24.0, 30.0, 60.0, 100.0, 365.0, 1e3, 1024.0, 1440.0, 3600.0, 6e4, 86400.0, 1e6, 1_048_576.0, 3.6e6];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Quantity<'a> {
    pub(crate) value: f64,
    /// The word after it, if any.
    pub(crate) noun: &'a str,
}

impl<'a> Quantity<'a> {
    /// The number that `text` starts with, and the text after it.
    pub(crate) fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let bytes = text.as_bytes();
        let digits =
            |from: usize| bytes[from.min(bytes.len())..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let start = usize::from(text.starts_with('-'));
        let mut end = start + digits(start);
        if end == start {
            return None;
        }
        while matches!(bytes.get(end), Some(b',' | b'_')) && digits(end + 1) == 3 {
            end += 4;
        }
        if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
            end += 1 + digits(end + 1);
        }
        let (number, rest) = text.split_at(end);
        let noun = match rest.strip_prefix(' ').unwrap_or(rest) {
            after if after.starts_with('%') => "percent",
            after if after.starts_with(char::is_alphabetic) => words(after).next().unwrap_or_default(),
            _ => "",
        };
        let quantity = Self { value: number.replace([',', '_'], "").parse().ok()?, noun };
        // `2π`, `10:30`, `1.2.3` and `1/2` are not this number.
        let is_glued = rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == 'π') && !quantity.has_unit();
        let goes_on = rest.starts_with([':', '.', '/', '^', '*']) && digits(end + 1) > 0;
        (!is_glued && !goes_on).then_some((quantity, rest))
    }

    pub(crate) fn has_unit(self) -> bool {
        UNITS.contains(self.noun)
    }

    /// Whether the quantity can mean the declared value, perhaps in another unit: "30 seconds" matches both 30 and
    /// 30000.
    pub(crate) fn may_be(self, declared: f64) -> bool {
        let is_close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * a.abs();
        let is_scaled = |scale: &f64| is_close(self.value * scale, declared) || is_close(declared * scale, self.value);
        is_close(self.value, declared) || (self.has_unit() && SCALES.iter().any(is_scaled))
    }
}
