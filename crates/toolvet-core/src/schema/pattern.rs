//! The `pattern` keyword: JavaScript's syntax, matched in linear time or not at all.

use crate::limits;

/// Why JavaScript refuses the pattern, with or without its `u` flag.
pub(crate) fn syntax_error(pattern: &str, unicode: bool) -> Option<String> {
    // The compiler recurses into groups.
    if pattern.len() > limits::PATTERN_BYTES || pattern.matches('(').count() > 100 {
        return None;
    }
    let flags = regress::Flags { unicode, no_opt: true, ..Default::default() };
    regress::Regex::with_flags(pattern, flags).err().map(|error| error.text.to_lowercase())
}

pub(crate) fn compile(pattern: &str) -> Result<regex_lite::Regex, regex_lite::Error> {
    regex_lite::RegexBuilder::new(pattern).size_limit(100_000).build()
}

/// `None` where only a backtracking engine could tell, or where engines disagree.
pub(crate) fn matches(pattern: &str, text: &str) -> Option<bool> {
    let plain =
        text.is_ascii() && text.len() <= 1000 && pattern.len() <= limits::PATTERN_BYTES && !pattern.contains("[[:");
    plain.then(|| compile(pattern).ok())?.map(|regex| regex.is_match(text))
}

/// Constructs that some providers' engines lack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Feature {
    Lookaround,
    Backreference,
    WordBoundary,
    /// `\p{L}`, `\u{1F600}`, `(?<name>…)` and the like, which Python's `re` refuses.
    NotInPython,
    LargeRepeat,
}

pub(crate) fn features(pattern: &str) -> Vec<Feature> {
    let (mut found, mut rest, mut in_class) = (Vec::new(), pattern.as_bytes(), false);
    while let [first, after @ ..] = rest {
        let feature = match rest {
            [b'\\', b'k', ..] => {
                found.push(Feature::Backreference);
                Some(Feature::NotInPython)
            }
            [b'\\', b'u' | b'x', b'{', ..] => Some(Feature::NotInPython),
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() && !b"abBdDfnrsStuUvwWxAZzN".contains(letter) => {
                Some(Feature::NotInPython)
            }
            [b'\\', b'd' | b'w' | b's', b'-', next, ..] if in_class && *next != b']' => Some(Feature::NotInPython),
            _ if in_class => None,
            [b'\\', b'1'..=b'9', ..] => Some(Feature::Backreference),
            [b'\\', b'b' | b'B', ..] => Some(Feature::WordBoundary),
            [b'(', b'?', b'<', b'=' | b'!', inside @ ..] => {
                // Python wants a lookbehind of one fixed width.
                let inside = inside.split(|&byte| byte == b')').next().unwrap_or_default();
                let repeats = inside.windows(2).any(|pair| pair[0] != b'\\' && b"+*".contains(&pair[1]))
                    && !inside.contains(&b'[');
                found.extend(repeats.then_some(Feature::NotInPython));
                Some(Feature::Lookaround)
            }
            [b'(', b'?', b'=' | b'!', ..] => Some(Feature::Lookaround),
            [b'(', b'?', b'<', ..] => Some(Feature::NotInPython),
            [b'{', ..] => {
                let bounds = after.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b',').count();
                after[..bounds]
                    .split(|&byte| byte == b',')
                    .any(|digits| digits.len() > 3)
                    .then_some(Feature::LargeRepeat)
            }
            _ => None,
        };
        found.extend(feature);
        in_class = *first == b'[' || (in_class && *first != b']');
        rest = if *first == b'\\' { after.get(1..).unwrap_or_default() } else { after };
    }
    found
}
