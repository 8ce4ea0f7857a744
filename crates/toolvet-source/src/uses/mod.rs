//! Whether an edit can change what a program does.
//!
//! The piece of source that would be edited is followed forward, through variables, containers, calls and imports. The
//! edit is allowed only if every path ends in a tool's definition. Any step that is not understood counts as another use.
//!
//! This works on syntax, because the evaluator follows only the code that may bear on a tool.

mod calls;
mod definitions;
mod docstrings;
mod flow;
mod held;
mod index;
mod methods;
mod modules;
mod program;
mod typing;
mod variables;

use std::path::{Path, PathBuf};

use typed_arena::Arena;

use self::flow::Tracer;
use self::held::{Held, Part, Step};
use self::program::{At, Program};
use crate::edit::Slot;
use crate::project::Project;

/// Runs `work` with a test of whether a slot can be edited. `paths` are all the files that may use what is edited.
pub(crate) fn with_test(project: &Project<'_>, paths: &[PathBuf], work: impl FnOnce(&mut dyn FnMut(&Slot) -> bool)) {
    let (files, indexes) = (Arena::new(), Arena::new());
    let mut tracer = Tracer::new(Program::new(project, paths, &files, &indexes));
    work(&mut |slot| serves_only_tools(&mut tracer, slot));
}

fn serves_only_tools(tracer: &mut Tracer<'_>, slot: &Slot) -> bool {
    let spot = slot.spot();
    let Some(file) = tracer.program.index(Path::new(&spot.layout.path)) else { return false };
    let site = file.site_around(spot.span).map(|site| At { file, site });
    let Some(at) = site else { return false };
    let new_key = Held::bare(Part::NewValue).within(Step::NewKey);
    match slot {
        Slot::Words(_) | Slot::Entry(..) => tracer.ends_only_in_tools(at, Held::bare(Part::Words)),
        Slot::Str(_) | Slot::ZodString(_) => tracer.ends_only_in_tools(at, Held::bare(Part::Constraint)),
        Slot::Options(..) | Slot::Keywords(..)
            if definitions::may_serve_other_tools(at) && !calls::is_field(at.expr()) =>
        {
            false
        }
        Slot::Literal(..) | Slot::Options(..) => {
            !typing::has_closed_type(&mut tracer.program, at) && tracer.ends_only_in_tools(at, new_key)
        }
        Slot::Keywords(..) if calls::makes_a_record(at.expr()) => tracer.ends_only_in_tools(at, new_key),
        // These only add to what a framework is told, and make no value that other code could read.
        Slot::Keywords(..) | Slot::Decorator(..) | Slot::Annotation(_) | Slot::Chain(_) | Slot::GoOptions(..) => true,
    }
}

#[cfg(test)]
mod tests;
