//! A docstring reaches the program only through `__doc__` and `inspect.getdoc`.

use super::flow::Tracer;
use super::held::Held;
use super::index::{Index, Role, listed};
use super::program::At;
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Form};

impl<'a> Tracer<'a> {
    pub(super) fn docstring(&mut self, owner: At<'a>, held: &Held<'a>) -> bool {
        let Role::Declared { target, .. } = owner.role() else { return false };
        let name = target.name().unwrap_or_default();
        ["__doc__", "getdoc"].into_iter().all(|word| {
            self.program.files_with(word, Language::Python).into_iter().all(|file| {
                let is_read_unseen = file.unseen_docstrings.iter().any(|written| may_mean(file, written, name))
                    || file.unseen_members.contains("getdoc")
                    || file.unseen_reads.contains_key("getdoc");
                let sites = listed(&file.members, word).iter().chain(listed(&file.names, word));
                let reads = sites.filter_map(|&site| docstring_read(At { file, site }));
                let mut of_its_own = reads.filter(|(_, of)| may_mean(file, file.written(of.span), name));
                !is_read_unseen && of_its_own.all(|(read, _)| self.follow(read, held))
            })
        })
    }
}

/// False only where the code plainly names another function or class.
fn may_mean(file: &Index<'_>, written: &str, definition: &str) -> bool {
    let (root, last) = (written.split('.').next().unwrap_or(written), written.rsplit('.').next().unwrap_or(written));
    let meant = match file.imports.get(root) {
        Some(import) if root == written => import.member,
        Some(_) => Some(last),
        None => file.definitions.contains_key(root).then_some(last),
    };
    meant.is_none_or(|meant| meant == definition || !meant.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// The expression that gives a docstring, and what it is the docstring of.
fn docstring_read(at: At<'_>) -> Option<(At<'_>, &Expr)> {
    match (&at.expr().kind, at.role()) {
        (Form::Member(owner, name), _) if &**name == "__doc__" => Some((at, owner)),
        (_, Role::Callee(call)) => match &at.to(call).expr().kind {
            Form::Call(_, arguments) => Some((at.to(call), &arguments.list.first()?.value)),
            _ => None,
        },
        _ => None,
    }
}
