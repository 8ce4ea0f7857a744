//! The `pattern` keyword: JavaScript's syntax, matched in linear time or not at all.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::syntax::limits;

/// Why JavaScript refuses the pattern, with or without its `u` flag.
pub(crate) fn syntax_error(pattern: &str, unicode: bool) -> Option<String> {
    // The regex compiler recurses into groups, so a pattern with very many could overflow the stack.
    if pattern.len() > limits::PATTERN_BYTES || pattern.matches('(').count() > 100 {
        return None;
    }
    let flags = regress::Flags { unicode, no_opt: true, ..Default::default() };
    regress::Regex::with_flags(pattern, flags).err().map(|error| error.text.to_lowercase())
}

pub(crate) fn compile(pattern: &str) -> Result<regex_lite::Regex, regex_lite::Error> {
    regex_lite::RegexBuilder::new(pattern).size_limit(100_000).build()
}

/// Whether the pattern matches the text. `None` if only a backtracking engine could tell, or if engines disagree.
pub(crate) fn matches(pattern: &str, text: &str) -> Option<bool> {
    let plain = text.is_ascii()
        && text.len() <= MOST_SAMPLE_BYTES
        && pattern.len() <= limits::PATTERN_BYTES
        && !pattern.contains("[[:");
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
    Unanchored,
    /// `\d`, `\w`, `\s` and their opposites.
    ClassEscape,
}

pub(crate) fn features(pattern: &str) -> Vec<Feature> {
    let mut found =
        Vec::from_iter((!pattern.starts_with('^') || !pattern.ends_with('$')).then_some(Feature::Unanchored));
    let mut rest = pattern.as_bytes();
    let mut in_class = false;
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
        found.extend(
            matches!(rest, [b'\\', b'd' | b'w' | b's' | b'D' | b'W' | b'S', ..]).then_some(Feature::ClassEscape),
        );
        in_class = *first == b'[' || (in_class && *first != b']');
        rest = if *first == b'\\' { after.get(1..).unwrap_or_default() } else { after };
    }
    found
}

/// Texts that are likely to match: the shortest, and others with each repetition `longer` times more.
pub(crate) fn samples(pattern: &str, longer: usize) -> Vec<String> {
    let mut parser = regex_syntax::ParserBuilder::new().unicode(false).utf8(false).nest_limit(50).build();
    let Some(tree) = (pattern.len() <= limits::PATTERN_BYTES).then(|| parser.parse(pattern).ok()).flatten() else {
        return Vec::new();
    };
    let sample = |variant: usize| {
        let mut text = Vec::new();
        write_sample(&tree, variant, longer, &mut text);
        String::from_utf8(text).ok()
    };
    (0..SAMPLE_ORDERS.len()).filter_map(sample).collect()
}

/// For each variant, the characters to take from a class first.
const SAMPLE_ORDERS: [&str; 4] = ["a1A", "1Aa", "Z9z", "-_. z"];
/// Texts that are longer than this are not matched against a pattern.
const MOST_SAMPLE_BYTES: usize = 1000;

fn write_sample(tree: &Hir, variant: usize, longer: usize, text: &mut Vec<u8>) {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        // Single letters with `|` between them are folded into such a class.
        HirKind::Class(Class::Unicode(class)) => {
            if let Some(range) = class.ranges().get(variant % class.ranges().len().max(1)) {
                text.extend(range.start().to_string().bytes());
            }
        }
        HirKind::Literal(literal) => text.extend(&literal.0),
        HirKind::Class(Class::Bytes(class)) => {
            let is_member = |byte: &u8| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(byte));
            text.extend(SAMPLE_ORDERS[variant].bytes().chain(b' '..=b'~').find(is_member));
        }
        HirKind::Repetition(repetition) => {
            let most = repetition.max.map_or(usize::MAX, |most| most as usize);
            for _ in 0..(repetition.min as usize + longer).min(most) {
                let before = text.len();
                write_sample(&repetition.sub, variant, longer, text);
                if text.len() == before || text.len() > MOST_SAMPLE_BYTES {
                    break;
                }
            }
        }
        HirKind::Capture(group) => write_sample(&group.sub, variant, longer, text),
        HirKind::Concat(parts) => {
            for part in parts {
                write_sample(part, variant, longer, text);
            }
        }
        HirKind::Alternation(choices) => write_sample(&choices[variant % choices.len()], variant, longer, text),
    }
}
