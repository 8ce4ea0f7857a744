//! Advice that would make correct calls more likely, for tools that have no actual fault.

registry! {
    limit_in_prose::LimitInProse,
    default_in_prose::DefaultInProse,
    date_form_missing::DateFormMissing,
    structure_in_string::StructureInString,
    id_too_large::IdTooLarge,
    param_names_differ::ParamNamesDiffer,
    search_misses::SearchMisses,
    deprecated_offered::DeprecatedOffered,
}
