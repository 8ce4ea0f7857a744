//! Whether the catalog could be read, and how its tools fit together.

registry! {
    source_failed::SourceFailed,
    tool_malformed::ToolMalformed,
    catalog_partial::CatalogPartial,
    protocol_breach::ProtocolBreach,
    key_repeated::KeyRepeated,
    line_break_in_string::LineBreakInString,
    parameters_unread::ParametersUnread,
    browser_rejects::BrowserRejects,
    app_view_invalid::AppViewInvalid,
    options_without_hint::OptionsWithoutHint,
    confusable_pair::ConfusablePair,
    source_differs::SourceDiffers,
    score_too_low::ScoreTooLow,
}
