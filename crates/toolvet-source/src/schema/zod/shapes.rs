//! The keys of a zod object, which a program can also read as `schema.shape`.

use crate::eval::Evaluator;
use crate::eval::term::{Call, Term};
use crate::eval::value::{Field, Fields, Object, Value};

/// An object of each key's schema. `None` for a schema that is not known to be an object.
pub(crate) fn shape_of<'a>(evaluator: &mut Evaluator<'a>, schema: Value<'a>) -> Option<Value<'a>> {
    let call = schema.call()?;
    let shape = match call.name() {
        "object" | "strictObject" | "looseObject" => call.nth(0)?,
        _ => {
            let base = evaluator.deeper(|this| shape_of(this, call.receiver()?))?;
            after_method(evaluator, base, call)?
        }
    };
    Some(shape.after(schema))
}

/// `None` for a method that objects are not known to have.
pub(super) fn after_method<'a>(evaluator: &mut Evaluator<'a>, shape: Value<'a>, call: &Call<'a>) -> Option<Value<'a>> {
    let mask = call.nth(0);
    let is_chosen = |name: &str| mask.is_none_or(|mask| mask.get(name).is_some());
    let is_mask_known = mask
        .is_none_or(|mask| mask.openness().is_none() && mask.fields().iter().all(|(_, field)| field.value.is_sure()));
    let fields: Fields<'a> = match call.name() {
        "extend" | "safeExtend" => return Some(extended(evaluator, shape, mask?)),
        "merge" => {
            let more = shape_of(evaluator, mask?).unwrap_or(mask?);
            return Some(extended(evaluator, shape, more));
        }
        "pick" | "omit" if is_mask_known => {
            shape.fields().into_iter().filter(|(name, _)| is_chosen(name) == (call.name() == "pick")).collect()
        }
        "partial" | "required" if is_mask_known => {
            let method = if call.name() == "partial" { "optional" } else { "nonoptional" };
            let wrap = |(name, field): (&'a str, Field<'a>)| {
                let place = field.value.place;
                let callee = evaluator.term(Term::Member(field.value.assumed_present(), method), place);
                let wrapped = evaluator
                    .term(Term::Call(Call { makes_something: true, ..Call::new(callee, Vec::new(), place) }), place);
                (name, if is_chosen(name) { Field { value: wrapped.replacing(field.value), ..field } } else { field })
            };
            shape.fields().into_iter().map(wrap).collect()
        }
        "strict" | "passthrough" | "loose" | "catchall" | "strip" | "describe" | "meta" | "refine" | "superRefine"
        | "innerType" | "check" => return Some(shape),
        _ => return None,
    };
    Some(
        evaluator.object(
            Object { fields: fields.into(), openness: shape.openness().into(), ..Object::default() },
            shape.place,
        ),
    )
}

/// An unknown part is taken to add keys, and not to replace the known ones.
fn extended<'a>(evaluator: &mut Evaluator<'a>, shape: Value<'a>, more: Value<'a>) -> Value<'a> {
    let fields: Fields<'a> = shape.fields().into_iter().chain(more.fields()).collect();
    evaluator.object(
        Object { fields: fields.into(), openness: shape.openness().or(more.openness()).into(), ..Object::default() },
        shape.place,
    )
}
