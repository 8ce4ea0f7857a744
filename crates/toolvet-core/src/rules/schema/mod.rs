//! Input schemas, with their defaults and examples.

registry! {
    schema_invalid::SchemaInvalid,
    keyword_unknown::KeywordUnknown,
    required_undeclared::RequiredUndeclared,
    default_invalid::DefaultInvalid,
    example_invalid::ExampleInvalid,
    schema_unconvertible::SchemaUnconvertible,
    schema_unsatisfiable::SchemaUnsatisfiable,
    enum_repeated::EnumRepeated,
    required_with_default::RequiredWithDefault,
    param_leaked::ParamLeaked,
    schema_missing::SchemaMissing,
    param_type_missing::ParamTypeMissing,
    required_missing::RequiredMissing,
    schema_open::SchemaOpen,
    example_missing::ExampleMissing,
}
