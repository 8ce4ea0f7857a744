//! What toolvet's own front ends need beyond the public API. Any of it may change in any release.

pub use crate::analysis::confusion::calibrate::{Calibration, Known, calibrate};
pub use crate::analysis::confusion::embedder::{Mock, embed_checked, text_of};
pub use crate::analysis::confusion::neighbours::nearest;
pub use crate::analysis::credentials::credential_mask;
pub use crate::analysis::opinion::Opinion;
pub use crate::catalog::canonical::canonical;
pub use crate::catalog::client::Client;
pub use crate::catalog::origin::{Origin, ProgramTool, SourceEdit, UNKNOWN_KEY, unknown_note};
pub use crate::catalog::read::folder::{Found, is_meant_as_catalog, read_if_catalog};
pub use crate::catalog::read::{read, read_even_if_empty};
pub use crate::catalog::snapshot::{snapshot, starred_like};
pub use crate::catalog::tool::Server;
pub use crate::diff::words::{Piece, marked_words};
pub use crate::diff::{Diff, DiffOptions, Difference, Gate, PairChange, ToolChange, diff};
pub use crate::engine::baseline::{Baseline, fingerprint};
pub use crate::engine::fix::outcome::Outcome;
pub use crate::engine::fix::quick::{QuickFix, quick_fix};
pub use crate::engine::fix::text::{Edited, Unedited};
pub use crate::engine::fix::verified::{Mismatch, ReadBack};
pub use crate::engine::reference::config_schema;
pub use crate::engine::urgency::{Batch, by_urgency};
pub use crate::judge::state::page_label;
pub use crate::judge::{Answers, Inquiry};
pub use crate::language::mask::Mask;
pub use crate::language::phrase::{code_list, count, unknown, with_nearest_spelling};
pub use crate::language::plain::{is_plain_phrase, is_plain_word};
pub use crate::language::secrets::{is_bare_key, names_a_secret};
pub use crate::language::wildcard::wildcard;
pub use crate::margins::DEFAULT_THRESHOLD as DEFAULT_MARGIN;
pub use crate::margins::logs::read_log;
pub use crate::profiles::convert::{Form, convert};
pub use crate::schema::compare::Impact;
pub use crate::score::grade;
pub use crate::score::reference::page as deductions_page;
pub use crate::syntax::lines::{LINE_ENDS, count_line_ends, last_line, with_line_feeds};
pub use crate::syntax::sanitize::{excerpt, is_hidden, visible, visible_lines};
pub use crate::syntax::source::Source;
pub use crate::syntax::write::to_json;
pub use crate::view::{Desk, Question};

pub mod agentfootprint {
    pub use crate::compat::agentfootprint::*;
    pub use crate::compat::agentfootprint_rules::WHEN_CUES;
    pub use crate::compat::agentfootprint_text::{format, parse_arguments, run};
    pub use crate::rules::description::optional_param_undocumented::OMISSION_CUES;
}

pub mod chat {
    pub use crate::chat::{Answer, Api, Chat, Offered, Prompt, Reply, ToolCall};
}

pub mod javascript {
    pub use crate::compat::javascript::number;
}

pub mod limits {
    pub use crate::syntax::limits::*;
}

pub mod llm {
    pub use crate::judge::llm::{answer, first_cache_key, prompts};
}

pub mod plugin {
    pub use crate::judge::plugin::{input, opinion};
}

pub mod pointer {
    pub use crate::syntax::pointer::{keys, push};
}

pub mod rules {
    pub use crate::engine::reference::{explain, page};
    pub use crate::rules::{all, find};
}

pub mod targets {
    pub use crate::profiles::ids;
    pub use crate::profiles::reference::page;
}

pub mod tokens {
    pub use crate::analysis::tokens::{counted_text, pieces};
}

pub mod toolmark {
    pub use crate::compat::toolmark::*;
}

pub mod trial {
    pub use crate::trial::Trial;
    pub use crate::trial::compare::{Comparison, Flip, TrialVerdict};
    pub use crate::trial::compose::{Composed, compose};
    pub use crate::trial::improve::{Estimate, Improvement, Improver, NewDescription, Rewrite};
    pub use crate::trial::report::{
        BadArgument, Cause, Confusion, Miss, MissKind, RequestTally, ToolTally, TrialReport, TrialSummary,
    };
    pub use crate::trial::requests::{Request, Requests, requests_from_log, write_requests};
}

pub mod typesafe {
    pub use crate::judge::typesafe::*;
}
