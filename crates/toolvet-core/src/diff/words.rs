//! Two versions of a text, with the changed words marked.

use similar::{Algorithm, DiffOp};

/// Finding the smallest diff takes quadratic time, so a differing stretch with more words than this is marked as a
/// whole.
const MOST_WORDS: usize = 2000;
/// Of a long run of unchanged words, this many are kept at each end.
const CONTEXT_WORDS: usize = 12;

/// A run of words, with single spaces between them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Same(String),
    Removed(String),
    Added(String),
}

pub fn marked_words(old: &str, new: &str) -> Vec<Piece> {
    let old: Vec<&str> = old.split_whitespace().collect();
    let new: Vec<&str> = new.split_whitespace().collect();
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (removed, added) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);

    let mut pieces = vec![same(&old[..head])];
    let steps = match removed.len() + added.len() <= MOST_WORDS {
        true => similar::capture_diff_slices(Algorithm::Patience, removed, added),
        false => vec![DiffOp::Replace { old_index: 0, old_len: removed.len(), new_index: 0, new_len: added.len() }],
    };
    for step in steps {
        match step {
            DiffOp::Equal { .. } => pieces.push(same(&removed[step.old_range()])),
            _ => pieces.extend([
                Piece::Removed(removed[step.old_range()].join(" ")),
                Piece::Added(added[step.new_range()].join(" ")),
            ]),
        }
    }
    pieces.push(same(&old[old.len() - tail..]));
    pieces.retain(|(Piece::Same(text) | Piece::Removed(text) | Piece::Added(text))| !text.is_empty());
    pieces
}

fn same(words: &[&str]) -> Piece {
    if words.len() <= 3 * CONTEXT_WORDS {
        return Piece::Same(words.join(" "));
    }
    Piece::Same([&words[..CONTEXT_WORDS], &["…"], &words[words.len() - CONTEXT_WORDS..]].concat().join(" "))
}
