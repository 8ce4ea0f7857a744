//! How the tools stand with each directory that is a target.

use std::fmt::Write;

use toolvet_core::language::phrase::code_list;
use toolvet_core::profiles::directories::{Mark, checklists};
use toolvet_core::syntax::sanitize::visible;

use crate::console::{BOLD, DIM, GREEN, RED, YELLOW};
use crate::output::Context;

pub(super) fn of_directories(out: &mut String, run: &Context<'_>) {
    for checklist in checklists(&run.linter.config().targets, run.catalogs) {
        _ = writeln!(out, "{BOLD}What {} objects to{BOLD:#}", checklist.target);
        for item in &checklist.items {
            let tools = code_list(&item.tools, 3);
            _ = match item.mark {
                Mark::None => writeln!(out, "  {GREEN}none {GREEN:#} {DIM}{}{DIM:#}", item.fault),
                Mark::Found => writeln!(out, "  {RED}found{RED:#} {}: {}", item.fault, visible(&tools)),
                Mark::Maybe => writeln!(out, "  {YELLOW}maybe{YELLOW:#} {}: {}", item.fault, visible(&tools)),
            };
        }
        _ = writeln!(out, "{BOLD}Only a person can check{BOLD:#}");
        for item in checklist.for_a_person {
            _ = writeln!(out, "  [ ]   {item}");
        }
        out.push('\n');
    }
}
