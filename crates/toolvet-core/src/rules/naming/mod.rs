//! Tools' names.

registry! {
    duplicate_name::DuplicateName,
    name_format::NameFormat,
    llm_name_collision::LlmNameCollision,
    client_name_too_long::ClientNameTooLong,
    name_prefix_missing::NamePrefixMissing,
    name_style::NameStyle,
}
