//! Repairs of invalid schemas, where what the author meant is plain.

use super::improve::spelled;
use super::{Fix, Safety, Step};
use crate::Subject;
use crate::json::{Json, pointer};
use crate::schema::meta::intended_type;
use crate::schema::{self, Types};
use crate::text::phrase::code;

/// The repair for the fault at `at`. An invalid schema accepts nothing for certain, so most of these are unsafe.
pub(crate) fn schema_fault(subject: &Subject<'_>, at: &str) -> Option<Fix> {
    let (entry, root) = (&subject.tool.entry, subject.tool.schema_pointer());
    let (value, owner_at) = (entry.at(at)?, pointer::parent(at));
    if at == root {
        let fix =
            Fix::set("give the schema the type `object`", Safety::Safe, root + "/type", spelled(subject, "object"));
        return (value.is_object() && !value.has("type")).then_some(fix);
    }
    let owner = entry.at(owner_at)?;
    let is_keyword = subject.outline.nodes.iter().any(|node| std::ptr::eq(node.schema, owner));
    let keyword = pointer::keys(at).next_back().filter(|_| is_keyword)?;
    match (&*keyword, value.as_bool()) {
        _ if value.is_null() => {
            Some(Fix::new(format!("drop `{keyword}: null`"), Safety::Safe, [Step::Remove(at.into())]))
        }
        ("type", _) => {
            let meant = spelled(subject, intended_type(value.as_str()?)?);
            let wrong_root = owner_at == root && Types::named(&meant) != Types::OBJECT;
            (!wrong_root).then(|| Fix::set(format!("write the type as `{meant}`"), Safety::Unsafe, at.into(), meant))
        }
        ("properties", _) if value.is_array() && value.items().is_empty() => {
            Some(Fix::set("write empty `properties` as an object", Safety::Safe, at.into(), Json::object([])))
        }
        ("required", Some(required)) => {
            let name = pointer::keys(owner_at).next_back()?;
            let object_at = pointer::parent(owner_at).strip_suffix("/properties")?;
            let include = required.then(|| Step::Include(format!("{object_at}/required"), name.as_ref().into()));
            Some(Fix::new(
                format!("move `required` of {} to its object", code(&name)),
                Safety::Unsafe,
                [Step::Remove(at.into())].into_iter().chain(include),
            ))
        }
        ("required", None) if value.is_array() && schema::required(owner).count() == value.items().len() => {
            let mut seen = foldhash::HashSet::default();
            Some(Fix::set(
                "list each required name once",
                Safety::Safe,
                at.into(),
                Json::array(schema::required(owner).filter(|name| seen.insert(*name))),
            ))
        }
        ("exclusiveMinimum" | "exclusiveMaximum", Some(exclusive)) => {
            let plain = keyword["exclusive".len()..].to_ascii_lowercase();
            let steps = match owner.field(&plain).filter(|_| exclusive) {
                Some(bound) => vec![Step::Set(at.into(), bound.clone()), Step::Remove(pointer::join(owner_at, &plain))],
                None => vec![Step::Remove(at.into())],
            };
            let named_draft = subject.tool.schema().and_then(schema::meta::Draft::named_in);
            let undraft = (named_draft == Some(schema::meta::Draft::Four)).then(|| Step::Remove(root + "/$schema"));
            Some(Fix::new(format!("write `{keyword}` as a number"), Safety::Unsafe, steps.into_iter().chain(undraft)))
        }
        _ => None,
    }
}

pub(crate) fn required_name(at: &str, owner: &Json, name: &str, meant: Option<&str>) -> Fix {
    let meant = meant.filter(|meant| schema::required(owner).all(|listed| listed != *meant));
    let title = meant.map_or_else(
        || format!("take {} off `required`", code(name)),
        |meant| format!("require {} in place of {}", code(meant), code(name)),
    );
    let include = meant.map(|meant| Step::Include(at.into(), meant.into()));
    Fix::new(title, Safety::Unsafe, include.into_iter().chain([Step::Exclude(at.into(), name.into())]))
}
