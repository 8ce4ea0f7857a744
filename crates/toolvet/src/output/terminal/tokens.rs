//! Where a catalog's tokens go.

use std::fmt::Write;

use toolvet_core::CatalogSummary;
use toolvet_core::syntax::sanitize::visible;

use crate::console::{BOLD, DIM, YELLOW};

const HEAVIEST: usize = 10;

pub(super) fn spent(out: &mut String, catalog: &CatalogSummary) {
    let Some(tokens) = &catalog.tokens else { return };
    let name = visible(&catalog.name);
    let total = tokens.total;
    let tokenizer = &tokens.tokenizer;
    let percent = |part: usize| (100 * part + total / 2) / total.max(1);
    _ = writeln!(
        out,
        "{BOLD}{name} takes about {total} tokens{BOLD:#} {DIM}(OpenAI's {tokenizer}; an estimate for other providers){DIM:#}"
    );
    for cause in &tokens.causes {
        let mark = if cause.savable { format!(" {YELLOW}(can be saved){YELLOW:#}") } else { String::new() };
        _ = writeln!(out, "{:>7} {:>3}%  {}{mark}", cause.tokens, percent(cause.tokens), cause.cause);
    }
    if tokens.savable > 0 {
        _ = writeln!(
            out,
            "{:>7} {:>3}%  can be saved in all; --advice shows where",
            tokens.savable,
            percent(tokens.savable)
        );
    }
    for (count, what) in [(tokens.output_schemas, "output schemas"), (tokens.instructions, "the server's instructions")]
    {
        if count > 0 {
            _ = writeln!(out, "{count:>7}       more for {what}, in the clients that send them");
        }
    }
    _ = writeln!(out, "{BOLD}Heaviest tools{BOLD:#}");
    for tool in tokens.tools.iter().take(HEAVIEST) {
        _ = writeln!(out, "{:>7}  {}", tool.tokens, visible(&tool.name));
    }
    out.push('\n');
}
